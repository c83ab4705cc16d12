// Measures how much of a call's work falls to one thread, and to one block.
//
// Launches follow each other, so the busiest ones of all the launches are added up. A loop on the
// host that launches one thread or one block at a time then counts as the serial work that it is.
#include <algorithm>
#include <utility>

#include "counters/call_observer.hpp"
#include "model/traffic.hpp"

namespace primer::emulator {
namespace {

class BusiestThread final : public CallObserver {
public:
    explicit BusiestThread(const MarkedArrays& arrays) {
        for (const MarkedArray& array : arrays)
            dataBytes_ +=
                (array.isInput ? array.bytes() : 0) + (array.isResult ? array.bytes() : 0);
        traffic.byThread = {};
    }

    void launchBegan(const Running& running) override {
        closeLaunch();
        blockThreads_ = volumeOf(running.grid->threads);
    }
    void gridBarrierPassed() override { closeLaunch(); }

    void blockEnded() override {
        uint64_t accesses = 0;
        for (size_t thread = 0; thread < blockThreads_; ++thread) {
            const Traffic::OfThread work = std::exchange(traffic.byThread[thread], {});
            accesses += work.accesses;
            inLaunch_.accesses = std::max(inLaunch_.accesses, work.accesses);
            inLaunch_.globalBytes = std::max(inLaunch_.globalBytes, work.globalBytes);
        }
        allAccesses_ += accesses;
        blockInLaunch_ = std::max(blockInLaunch_, accesses);
    }

    void describe(Json& report) override {
        closeLaunch();
        report["busiest_thread_data_percent"] = percent(inCall_.globalBytes, dataBytes_);
        report["busiest_thread_access_percent"] = percent(inCall_.accesses, allAccesses_);
        report["busiest_block_access_percent"] = percent(blocksInCall_, allAccesses_);
    }

private:
    static double percent(uint64_t part, uint64_t whole) {
        return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
    }

    void closeLaunch() {
        inCall_.accesses += std::exchange(inLaunch_.accesses, 0);
        inCall_.globalBytes += std::exchange(inLaunch_.globalBytes, 0);
        blocksInCall_ += std::exchange(blockInLaunch_, 0);
    }

    uint64_t dataBytes_ = 0;
    uint64_t blockThreads_ = 0;
    uint64_t allAccesses_ = 0;
    Traffic::OfThread inLaunch_;
    Traffic::OfThread inCall_;
    uint64_t blockInLaunch_ = 0;  // the busiest block's accesses
    uint64_t blocksInCall_ = 0;
};

}  // namespace

CallObserver* observeBusiestThread(const MarkedArrays& arrays) {
    return new BusiestThread(arrays);
}

}  // namespace primer::emulator
