// The part of faults.hpp that is about order between threads.
#include "checker/faults.hpp"
#include "checker/phrases.hpp"
#include "model/device_lines.hpp"
#include "model/fault.hpp"

namespace primer::emulator::faults {
namespace {

// "a.cu:7: block (0,0,0), thread (1,0,0)"
Text describeParty(const Party& party, const Running& current) {
    return lineOf(party.site) + ": " + describeThread(*current.grid, party.block, party.thread);
}

std::string barrierAdvice(const Access& access, const Region& region, const Running& thread,
                          const Party& earlier) {
    const Grid& grid = *thread.grid;
    std::string advice = "put __syncthreads() between them.";
    if (earlier.thread / kLanes == thread.warp()) {
        advice = "a warp's lanes need not run in step, so put __syncwarp() between them.";
        if (volumeOf(grid.threads) > kLanes && !access.isVolatile())
            advice += " If other warps use this data too, put __syncthreads() there instead.";
    }
    if (deviceLineAt(access.site)->line == deviceLineAt(earlier.site)->line)
        advice += " Within one statement, read into a variable, then wait, and then write.";
    if (region.space != Space::Shared && volumeOf(grid.blocks) > 1)
        advice += " If other blocks use it too, no barrier helps: write to a separate array.";
    return advice;
}

std::string raceAdvice(const Access& access, const Region& region, const Running& thread,
                       const Party& earlier, RaceClues clues) {
    // A barrier cannot come between two threads that run one store.
    const bool isOneStore =
        clues.lanesShareStore || (access.site == earlier.site && access.writes() && earlier.wrote);
    if (isOneStore && access.manner == Access::Manner::Tile)
        return "both warps store their fragments in one tile, so give each warp a tile of its own.";
    const std::string order =
        isOneStore ? "several threads run the same store on this element, so give each an element "
                     "of its own: check the index."
        : earlier.block == thread.block ? barrierAdvice(access, region, thread, earlier)
        : thread.grid->isCooperative
            ? "put grid.sync() between them."
            : "blocks cannot wait for each other, so use two launches or a separate output array.";
    return order + " If several threads update one value, use an atomic such as atomicAdd." +
           (clues.launchSignals && region.space != Space::Shared
                ? " If a flag or a lock hands the data over, write the data, call "
                  "__threadfence(), and only then set the flag or unlock."
                : "");
}

}  // namespace

void race(const Access& access, const Region& region, const Running& thread, const Party& earlier,
          RaceClues clues) {
    if (!isFirst(access.site)) return;
    report({region.space == Space::Shared ? FaultId::SharedRace : FaultId::GlobalRace,
            callersFrom(access.site),
            {"It " + describe(access, region) + ".",
             describeParty(earlier, thread) + (earlier.wrote ? " writes" : " reads") +
                 " the same place.",
             "Nothing orders the two, so on a GPU either may come first."},
            raceAdvice(access, region, thread, earlier, clues),
            thread});
}

void copyNotAwaited(const Access& access, const Region& region, const Running& thread,
                    const Party& copier, bool isCommitted) {
    if (!isFirst(access.site)) return;
    report({FaultId::AsyncCopyNotAwaited,
            callersFrom(access.site),
            {"It " + describe(access, region) + ".",
             (copier.thread == thread.thread ? lineOf(copier.site) + ": this thread"
                                             : describeParty(copier, thread)) +
                 " started a copy to the same place, and " +
                 (isCommitted ? "has not waited for its group." : "has not even committed it."),
             "__syncthreads() does not wait for copies. A wait covers only the thread's own "
             "committed groups, and leaves out as many of the newest as its argument says."},
            "commit the copy and wait for its group, with __pipeline_wait_prior or "
            "cp.async.wait_group. If other threads use the data, put __syncthreads() after that.",
            thread});
}

void barrierBeforeInit(const Access& access, const Region& region, const Running& thread,
                       const std::optional<Party>& init) {
    if (!isFirst(access.site)) return;
    report({FaultId::MbarrierBeforeInit,
            callersFrom(access.site),
            {"It uses a barrier in " + region.title() + ".",
             init ? describeParty(*init, thread) +
                        " initialises it, but nothing makes this thread wait for that."
                  : "No thread of this block has initialised it yet."},
            "have one thread call init (mbarrier.init), and put __syncthreads() between that and "
            "the barrier's first use.",
            thread});
}

void narrowScope(const Access& atomic, const Region& region, const Running& thread,
                 const Party& earlier) {
    if (!isFirst(atomic.site)) return;
    report({FaultId::GlobalRace,
            callersFrom(atomic.site),
            {"With an atomic, it " + describe(atomic, region) + ".",
             describeParty(earlier, thread) + " updates the same place.",
             "They are in different blocks, and at least one of them is atomic only within its "
             "block."},
            "use the device's scope for both: atomicAdd in place of atomicAdd_block.",
            thread});
}

void divergentBarrier(const Party& waiting, const Party& other, const Running& current) {
    if (!isFirst(waiting.site)) return;
    const std::string who = describeThread(*current.grid, other.block, other.thread);
    report({FaultId::DivergentBarrier,
            {waiting.site},
            {other.site != nullptr
                 ? lineOf(other.site) + ": " + who + " waits at a different barrier."
                 : Text("This thread waits here, but " + who + " skips the barrier and ends.")},
            "every thread of a block must reach the same __syncthreads(): move it out of the if, "
            "and give all threads the same number of iterations of a loop around it.",
            current.inThread(waiting.thread)});
}

}  // namespace primer::emulator::faults
