// Chooses the few blocks of a launch that are followed, and estimates the launch from them.
#pragma once

#include <mutex>

#include "timing/plain_run.hpp"
#include "timing/warp_sample.hpp"

namespace primer::emulator {

// Until this is called, nobody can ask for a time, so small launches do not pay for one. A large
// one may be the warm-up for repeats that are timed, and that then need not run.
void beginEstimating();
bool isWorthEstimating(const Grid& grid);

// After a copy, the same launch may find other data.
void noteNewData();

class LaunchSample {
public:
    explicit LaunchSample(const Operation& launch);

    // Whether the launch must run to get an estimate, even if it would change nothing.
    bool isNew() const { return isNew_; }

    // One for each warp of the block that takes this turn. Null if that is not followed.
    WarpSample* warpsOfTurn(uint64_t turn);

    // Any core may call it.
    void add(const LoopCounts& counts);

    // What the followed blocks have shown, once every block has ended.
    Measurement measure() const;

    // Call when every block has ended, or if the launch was a repeat that did not need to run.
    std::shared_ptr<const Estimate> finish();

private:
    struct Chosen {
        uint64_t turn;
        double weight;  // the share of all blocks that it stands for
        BlockSample block;
        std::vector<WarpSample> warps{};
    };

    void measureSharing(Measurement& measurement) const;

    const Grid& grid_;
    size_t fingerprint_;
    std::vector<Chosen> chosen_;
    std::optional<PlainRun> plainRun_;  // only if blocks are chosen
    std::mutex mutex_;
    LoopCounts loops_;
    bool isNew_;
    bool hasRun_ = false;
};

}  // namespace primer::emulator
