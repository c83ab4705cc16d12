// Picks out what is worth acting on, says in words what it means, and estimates what it would save.
#include "model/card.hpp"
#include "profiler/profile.hpp"

namespace primer::emulator {
namespace {

// Good kernels waste a little too, at edges and in their last steps. That is not worth a finding.
constexpr double kLeastShareOfKernel = 0.2;
constexpr double kLeastSteps = 16;
constexpr double kLeastShareOfBusiestUnit = 0.1;

struct Advice {
    const char* id;
    const char* lesson;  // a folder of samples/
    const char* fix;
};

struct Waste {
    uint64_t steps;  // 0 if the line does not clearly have this problem
    std::string text;
    const Advice* advice = nullptr;  // in place of the rule's
};

Waste uncoalescedAccess(Instruction instruction, const Tally& line, const Tally& loads) {
    // A short stride costs little if the next loads take the rest of each sector from the cache.
    const bool usesAll = ratio(loads.bytesNewToBlock, loads.sectorsNewToBlock * kSectorBytes) > 0.9;
    const uint64_t waste = line.scatteredSectors - (usesAll ? line.shortStrideSectors : 0);
    // A misaligned run of floats wastes 20% of its sectors, and a stride of two wastes 50%.
    return {
        ratio(waste, line.sectors) > 0.4 ? waste : 0,
        std::string("This ") + nameOf(instruction) + " is not coalesced. It touches " +
            decimalText(ratio(line.sectors, line.requests)) + " sectors per request, and uses " +
            percentText(ratio(line.usedBytes, line.sectors * kSectorBytes)) + " of their bytes."};
}

Waste bankConflicts(Instruction instruction, const Tally& line, const Tally& /*loads*/) {
    static constexpr Advice kForTiles{
        "bank-conflicts", "tensorMatmul",
        "swizzle the tile: XOR the number of each 16-byte piece with its row's. With WMMA, pad "
        "each row by 16 bytes. Less padding would misalign the rows."};
    // The data chooses an atomic's bank, so a few conflicts are normal there.
    const double least = instruction == SharedAtomic ? 4 : 0.75;
    return {ratio(line.extraPasses, line.requests) >= least ? line.extraPasses : 0,
            std::string("This ") + nameOf(instruction) + " has " +
                decimalText(ratio(line.bankConflicts, line.requests)) +
                " bank conflicts per request. Lanes that want different words of one bank take "
                "turns.",
            line.tileRequests > 0 ? &kForTiles : nullptr};
}

// A store that only some values need, as in a ReLU, costs no more than one by every lane.
Waste divergence(Instruction instruction, const Tally& line, const Tally& /*loads*/) {
    const double lanes = ratio(line.lanes, line.requests);
    return {instruction != GlobalStore && lanes <= kLanes / 2.0 ? line.idleLaneSteps / kLanes : 0,
            "The warps diverge here. On average, only " + decimalText(lanes) +
                " of their 32 lanes are active."};
}

Waste contendedAtomics(Instruction /*instruction*/, const Tally& line, const Tally& /*loads*/) {
    const double share = ratio(line.repeatedAtomics, line.lanes);
    // One atomic for each warp or block is the usual end of a good reduction.
    return {ratio(line.lanes, line.requests) >= 4 && share >= 0.25 ? line.repeatedAtomics : 0,
            "Atomics queue here. " + percentText(share) +
                " of them go to a global address that the same block has already updated."};
}

Waste repeatedLoads(Instruction /*instruction*/, const Tally& line, const Tally& loads) {
    const double times = ratio(loads.loadedBytes, loads.bytesNewToBlock);
    // The cache serves a few passes, or a small stencil, well enough.
    const bool isOften = times >= 8 && ratio(loads.reloadedSectors, loads.sectors) > 0.75;
    return {isOften ? line.reloadedSectors : 0,
            "The threads of a block load the same data from global memory again and again, " +
                decimalText(times, 0) + " times on average."};
}

// One cause of waste in accesses. It is judged over the whole kernel, and reported at its worst
// line.
struct Rule {
    Waste (*wasteAt)(Instruction instruction, const Tally& line, const Tally& loads);
    std::vector<Limit> eases;
    Advice advice;
};

const std::vector<Rule>& rules() {
    static const auto& all = *new std::vector<Rule>{
        {uncoalescedAccess,
         {kL1, kL2, kDram},
         {"uncoalesced-access", "transpose",
          "let neighbouring threads (in threadIdx.x) use neighbouring elements."}},
        {bankConflicts,
         {kL1},
         {"bank-conflicts", "transpose",
          "pad each row of the array, or let neighbouring threads use neighbouring words."}},
        {divergence,
         {kIssue, kL1, kL2},
         {"divergence", "reduction",
          "give the work to neighbouring threads, so that each warp either works or skips it."}},
        {contendedAtomics,
         {kL2, kAtomics},
         {"contended-atomics", "histogram",
          "combine the block's values in shared memory first, and add each total in once."}},
        {repeatedLoads,
         {kL1, kL2, kLatency},
         {"repeated-loads", "matrixMul",
          "load the data once into shared memory or registers, and reuse it from there."}}};
    return all;
}

Json findingFor(const Advice& advice, const std::string& kernel, const Place& place,
                const std::string& text, double saved) {
    Json finding{{"id", advice.id}, {"kernel", kernel}};
    finding.update(Json(place));
    finding.update(Json{{"text", text},
                        {"fix", advice.fix},
                        {"lesson", std::string("samples/") + advice.lesson},
                        {"estimated_saving_microseconds", saved}});
    return finding;
}

class KernelReview {
public:
    KernelReview(const std::string& name, const KernelCounts& kernel, Findings& findings)
        : name_(name), kernel_(kernel), findings_(findings) {}

    void reviewAccesses(const Lines& lines) const {
        const uint64_t steps = sumOf(lines).steps;
        const auto isLarge = [&](double waste) {
            return waste >= kLeastSteps && ratio(waste, steps) >= kLeastShareOfKernel;
        };
        // One small block is a fair way to do a small job.
        if (threads_ <= kLanes / 2 && blocks_ > 1 &&
            isLarge(ratio(steps * (kLanes - threads_), kLanes))) {
            add({"small-blocks", "vectorAdd",
                 "launch a multiple of 32 threads per block, such as 256."},
                placeOf(kernel_.launchedAt),
                "Each block has only " + countText(threads_, "thread") + ", so " +
                    std::to_string(kLanes - threads_) + " of its warp's 32 lanes are always idle.",
                {kLaunch, kIssue, kFp32, kFp64, kSpecial, kL1, kL2, kLatency},
                ratio(kLanes - threads_, kLanes));
        }
        const Tally loads = sumOf(lines, GlobalLoad);
        for (const Rule& rule : rules()) {
            double total = 0;
            Waste worst{};
            Place place;
            std::map<SourceLine, double> byLine;
            for (const auto& [key, line] : lines) {
                const Waste waste = rule.wasteAt(key.second, line, loads);
                total += waste.steps;
                byLine[key.first] += waste.steps;
                if (waste.steps > worst.steps) std::tie(worst, place) = std::tie(waste, key.first);
            }
            for (const auto& [line, waste] : byLine) {
                if (isLarge(waste) && line.text() != place.text())
                    worst.text += " " + line.text() + " has the same problem.";
            }
            if (isLarge(total))
                add(worst.advice != nullptr ? *worst.advice : rule.advice, place, worst.text,
                    rule.eases, ratio(total, steps));
        }
    }

    void reviewInstructions(const Mix& mix) const {
        const double slots = mix.slots;
        const auto localBytes = static_cast<uint64_t>(kernel_.placing().localBytes);
        if (localBytes > 0 && mix.local.total >= kLeastSteps && mix.local.total > 0.05 * slots) {
            const double share = mix.local.total / mix.warpInstructions.at("memory");
            add({"local-memory", "matrixMul",
                 "make the array small, and index it only with constants, in loops that can be "
                 "unrolled. Or share one array in shared memory."},
                mix.local.worstPlace(),
                "Each thread has " + countText(localBytes, "byte") +
                    " of local memory, which is as slow as global memory. An array goes there if "
                    "it is large, or if its index is known only at run time.",
                {kL1, kL2, kDram, kLatency}, share);
        }
        // A sum that is kept in a double on purpose takes in many floats, and gives one back.
        if (mix.widenings > 0 && 8 * mix.narrowings >= mix.widenings &&
            mix.doubles.total > 0.05 * slots) {
            add({"double-precision", "softmax",
                 "write constants with an f, as in 0.5f, and call the float functions, such as "
                 "tanhf and powf."},
                mix.doubles.worstPlace(),
                "Floats are turned into doubles here, worked on in double precision, and turned "
                "back.",
                {kIssue, kFp64, kSpecial, kLatency},
                mix.doubles.total / slots * (1 - card::kFloat.cycles / card::kDouble.cycles));
        }
        // A short guard, as at the end of a reduction, is too cheap to matter.
        if (threads_ >= kLanes && slots > 200 * kernel_.warps && mix.idle.total > 0.3 * slots) {
            add({"divergent-arithmetic", "reduction",
                 "give neighbouring threads the same kind and amount of work, so that a warp's "
                 "lanes stay together."},
                mix.idle.worstPlace(),
                "The warps diverge in this arithmetic. Over the whole kernel, only " +
                    decimalText(mix.lanesInArithmetic()) + " of their 32 lanes are active.",
                {kIssue, kFp32, kFp64, kSpecial}, mix.idle.total / slots);
        }
    }

    void reviewLaunches() const {
        const Estimate& all = kernel_.estimate;
        const double launches = kernel_.launches;
        const double busy = all.microseconds - launches * card::kLaunchMicroseconds;
        // A short job gains nothing from more blocks.
        if (blocks_ * threads_ < card::kMultiprocessors * card::kThreadsPerMultiprocessor / 16 &&
            busy > 10 * launches * card::kLaunchMicroseconds && busy > 4 * all.microsecondsIfFull) {
            add({"small-grid", "vectorAdd",
                 "launch more blocks, and give each thread less to do. A thread for each element "
                 "is a good start."},
                placeOf(kernel_.launchedAt),
                "The grid has only " + countText(blocks_, "block") + " of " +
                    countText(threads_, "thread") +
                    ". An H100 has 132 multiprocessors, and each can hold 2048 threads.",
                busy - all.microsecondsIfFull);
        }
        if (kernel_.launchesByHost >= 32 && busy < launches * card::kCallMicroseconds) {
            add({"tiny-launches", "streams",
                 "do more in each launch, by moving the loop into the kernel. Or capture the "
                 "launches in a graph."},
                placeOf(kernel_.launchedAt),
                "The kernel is launched " + std::to_string(kernel_.launches) +
                    " times, and each launch takes longer to start than to run.",
                (launches - 1) * card::kCallMicroseconds - std::min(busy, all.microsecondsIfFull));
        }
    }

private:
    void add(const Advice& advice, const Place& place, const std::string& text,
             double saved) const {
        findings_.emplace(saved, findingFor(advice, name_, place, text, saved));
    }

    // For a fix that would take that share off each of those limits.
    void add(const Advice& advice, const Place& place, const std::string& text,
             const std::vector<Limit>& eased, double share) const {
        const Limits& before = kernel_.estimate.limits;
        Limits after = before;
        double most = 0;
        for (const Limit limit : eased) {
            after[limit] *= 1 - share;
            most = std::max(most, before[limit] - after[limit]);
        }
        if (most < kLeastShareOfBusiestUnit * *std::max_element(&before[kIssue], &before[kLatency]))
            return;
        const double overlap = kernel_.estimate.overlap;
        const double fixedCost = kernel_.launches * card::kLaunchMicroseconds;
        add(advice, place, text,
            microsecondsFor(before, overlap, fixedCost) -
                microsecondsFor(after, overlap, fixedCost));
    }

    const std::string& name_;
    const KernelCounts& kernel_;
    Findings& findings_;
    uint64_t blocks_ = volumeOf(kernel_.largest.blocks);
    uint64_t threads_ = volumeOf(kernel_.largest.threads);  // of a block
};

}  // namespace

void addFindings(const std::string& name, const KernelCounts& kernel, const Lines& lines,
                 const Mix& mix, bool isWholeProgram, Findings& findings) {
    const KernelReview review(name, kernel, findings);
    review.reviewAccesses(lines);
    review.reviewInstructions(mix);
    if (isWholeProgram) review.reviewLaunches();
}

// Large pieces of an array that are each copied once may be a pipeline, so they are left alone.
void addFindings(const Copies& copies, double kernelMicroseconds, Findings& findings) {
    constexpr uint64_t kLeastCopies = 10;
    constexpr uint64_t kSmallBytes = 64 << 10;
    double saved = 0;
    uint64_t count = 0;
    const Copies::value_type* worst = nullptr;
    for (const auto& each : copies) {
        const CopyCounts& made = each.second;
        if (made.count < kLeastCopies ||
            (2 * made.places.size() > made.count && made.bytes > kSmallBytes * made.count))
            continue;
        saved += made.microseconds * (1 - ratio(1, made.count));
        count += made.count;
        if (worst == nullptr || made.microseconds > worst->second.microseconds) worst = &each;
    }
    if (worst == nullptr || saved < kLeastShareOfKernel * kernelMicroseconds) return;
    findings.emplace(
        saved,
        findingFor(
            {"copies-in-loop", "streams",
             "keep the data on the GPU. Copy it in once before the loop, and out once after it."},
            "host code", placeOf(worst->first),
            "Loops make " + std::to_string(count) + " copies between the host and the GPU, and " +
                std::to_string(worst->second.count) + " of them are here.",
            saved));
}

}  // namespace primer::emulator
