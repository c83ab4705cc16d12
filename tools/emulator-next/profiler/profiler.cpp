// cpu-nvcc --profile: traces each lane, and counts what its warp's requests would cost.
#include <deque>
#include <utility>

#include "counters/activity.hpp"
#include "emulator/checks.h"
#include "emulator/profiling.h"
#include "model/fault.hpp"
#include "model/traffic.hpp"
#include "profiler/page/page.hpp"
#include "profiler/printers.hpp"
#include "profiler/request_counter.hpp"

namespace primer::emulator {
namespace {

constexpr size_t kMaxStepsPerWarp = 50'000'000;

class Profiler final : public ThreadObserver {
public:
    // `page` is null if none is wanted.
    explicit Profiler(PageRecords* page) : page_(page) {}

    void countOnlyOnRequest() {
        isOnRequest_ = true;
        isCounting_ = false;
    }

    // A kernel that has run before gets new counts.
    void beginSection() {
        countsOf_.clear();
        sectionStart_ = kernels_.size();
        isCounting_ = true;
    }

    Profile endSection() {
        isCounting_ = !isOnRequest_;
        return profileOf(kernelsFrom(sectionStart_));
    }

    bool needsEveryAccess() const override { return isCounting_; }

    void launchBegan(const Running& current) override {
        if (!isCounting_) return;
        running_ = &current;
        const Grid& grid = *current.grid;
        KernelCounts*& counts = countsOf_[grid.kernel];
        if (counts == nullptr) counts = &kernels_.emplace_back(KernelCounts{grid.kernel});
        kernel_ = counts;
        ++kernel_->launches;
        const LaunchShape shape{grid.blocks, grid.threads, grid.dynamicSharedBytes,
                                current.operation->caller.site};
        if (shape.threadCount() > kernel_->largest.threadCount()) kernel_->largest = shape;
        counter_.beginLaunch(*kernel_);
        if (page_ == nullptr) return;
        sample_ = &page_->samples[kernel_];
        sample_->beginLaunch();
    }

    void blockBegan() override {
        if (!isCounting_) return;
        counter_.beginBlock();
        if (sample_ != nullptr) sample_->beginBlock();
        warpsAtBarrier_ = 0;
        productsBeforeBlock_ = traffic.tensorProducts;
    }

    void blockEnded() override {
        if (!isCounting_) return;
        countWarp();
        kernel_->tensorProducts += traffic.tensorProducts - productsBeforeBlock_;
    }

    void reachedBarrier(Site site) override {
        if (!isCounting_) return;
        const unsigned warp = 1U << running_->warp();
        if ((warpsAtBarrier_ & warp) == 0) countOnce(site, Instruction::Barrier);
        warpsAtBarrier_ |= warp;
    }

    void barrierPassed() override {
        countWarp();
        warpsAtBarrier_ = 0;
    }

    void warpShuffled(Site site) override {
        if (isCounting_) countOnce(site, Instruction::Shuffle);
    }

    void enteredBasicBlock(Site site, const void* frame) override {
        if (!isCounting_) return;
        trace({site, nullptr, depthOf(frame), 0, Access::Kind::Read, false, Access::Manner::Plain});
    }

    void accessed(const Access& access, Region* region) override {
        if (!isCounting_ || region == nullptr || region->space == Space::Constant) return;
        // Nsight Compute counts no bank conflicts for what cp.async writes.
        if (access.manner == Access::Manner::Async && access.writes()) return;
        // A wild copy may have any length, and the checker has yet to see it.
        const size_t bytes = region->holds(access.address, access.bytes) ? access.bytes : 1;
        for (size_t offset = 0; offset < bytes; offset += access.alignment) {
            trace({access.site, access.address + offset, depthOf(access.frame),
                   static_cast<uint8_t>(access.alignment), access.kind,
                   region->space == Space::Shared, access.manner});
        }
    }

    void faultReported(const Fault& fault) override {
        if (page_ == nullptr) return;
        page_->faults.emplace_back(fault);
        const bool isTraced = steps_ > 0 && fault.thread && fault.thread->warp() == warp_;
        if (isTraced && !fault.callers.empty())
            sample_->addFault(trace_, fault.callers.front(), *fault.thread);
    }

    // The counts so far explain nothing, so only the page is written, for the fault's sake.
    void programStopped() override {
        if (page_ == nullptr) return;
        countWarp();
        writePage(kernelsFrom(0), *page_);
    }

    void programEnded() override {
        if (page_ != nullptr) writePage(kernelsFrom(0), *page_);
        const Profile profile = profileOf(kernelsFrom(0));
        std::fflush(stdout);
        if (!isOnRequest_) std::fprintf(stderr, "\n%s", profileAsText(profile).c_str());
        writeJsonFile("PRIMER_PROFILE_JSON", profileAsJson(profile));
    }

private:
    std::vector<const KernelCounts*> kernelsFrom(size_t first) const {
        std::vector<const KernelCounts*> kernels;
        for (size_t i = first; i < kernels_.size(); ++i) kernels.push_back(&kernels_[i]);
        return kernels;
    }

    uint32_t depthOf(const void* frame) const {
        return static_cast<uint32_t>(running_->stack + kStackBytes -
                                     static_cast<const char*>(frame));
    }

    void countOnce(Site site, Instruction instruction) {
        Tally& tally = kernel_->sites[{site, instruction}].fresh;
        ++tally.requests;
        ++tally.steps;
    }

    PRIMER_INLINE void trace(const Step& step) {
        if (running_->warp() != warp_) countWarp();
        warp_ = running_->warp();
        trace_[running_->lane()].push_back(step);
        if (++steps_ > kMaxStepsPerWarp) {
            stop(
                "error: the profiler follows a warp for at most 50 million steps between barriers: "
                "use a smaller input\n");
        }
    }

    void countWarp() {
        if (std::exchange(steps_, 0) == 0) return;
        counter_.beginWarp(warp_);
        replay(trace_, [&](const Request& request) {
            const Tally cost = counter_.count(request);
            if (sample_ != nullptr) sample_->add(request, cost.steps, *running_, warp_);
        });
        for (std::vector<Step>& lane : trace_) lane.clear();
    }

    std::deque<KernelCounts> kernels_;  // in the order of their first launches
    std::map<const Kernel*, KernelCounts*> countsOf_;
    size_t sectionStart_ = 0;
    bool isOnRequest_ = false;
    bool isCounting_ = true;

    PageRecords* page_;
    AccessSample* sample_ = nullptr;  // the running kernel's part of them

    const Running* running_ = nullptr;
    KernelCounts* kernel_ = nullptr;
    RequestCounter counter_;
    unsigned warpsAtBarrier_ = 0;  // one bit for each
    uint64_t productsBeforeBlock_ = 0;

    WarpTrace trace_;
    unsigned warp_ = 0;
    size_t steps_ = 0;
};

Profiler* profiler = nullptr;

Profiler& requireProfiler() {
    if (profiler == nullptr) stop("error: a profile needs a program built with --profile\n");
    return *profiler;
}

}  // namespace

bool enableCounters() {
    if (isProfiled()) return true;
    const Unwatched unwatched;
    PageRecords* page = nullptr;
    if (pathNamedBy(kPageVariable) != nullptr) {
        page = new PageRecords;
        addObserver(&page->streams);
    }
    profiler = new Profiler(page);
    addObserverFirst(profiler);
    enableActivityReport();
    return true;
}

bool isProfiled() {
    return profiler != nullptr;
}

void profileOnlyOnRequest() {
    requireProfiler().countOnlyOnRequest();
}

PrintedProfile profileDuring(const std::function<void()>& work) {
    requireProfiler().beginSection();
    work();
    const Unwatched unwatched;
    const Profile profile = profiler->endSection();
    return {profileAsText(profile), jsonText(profileAsJson(profile))};
}

}  // namespace primer::emulator
