// cpu-nvcc --profile: counts what each warp's requests would cost a GPU.
#include <cmath>

#include "emulator/checks.h"
#include "emulator/profiling.h"
#include "model/card.hpp"
#include "model/device.hpp"
#include "model/fault.hpp"
#include "model/traffic.hpp"
#include "profiler/page/page.hpp"
#include "profiler/request_counter.hpp"
#include "report/activity.hpp"
#include "timing/launch_sample.hpp"
#include "timing/prices.hpp"
#include "timing/timeline.hpp"

namespace primer::emulator {
namespace {

using Operations = std::vector<std::shared_ptr<Operation>>;

// On the GPU's timeline, from the start of the first to the end of the last.
double elapsedMicroseconds(const Operations& operations) {
    double start = HUGE_VAL;
    double end = 0;
    for (const auto& operation : operations) {
        start = std::min(start, operation->start);
        end = std::max(end, operation->clock.time);
    }
    return end - start;
}

class Profiler final : public WarpObserver {
public:
    Profiler() {
        beginEstimating();
        if (pathNamedBy(kPageVariable) != nullptr) addObserver(page_ = new Page);
    }

    void countOnlyOnRequest() {
        isOnRequest_ = true;
        isCounting_ = false;
    }

    // A kernel that has run before gets new counts.
    PrintedProfile profileOfSection(const std::function<void()>& work) {
        countsOf_.clear();
        const auto first = static_cast<ptrdiff_t>(kernels_.size());
        isCounting_ = true;
        section_.emplace();
        work();
        const Unwatched unwatched;
        isCounting_ = !isOnRequest_;
        Json profile = profileOf({kernels_.begin() + first, kernels_.end()}, nullptr);
        if (!profile["estimate"].is_null())
            profile["estimate"]["elapsed_microseconds"] = elapsedMicroseconds(*section_);
        section_.reset();
        return {profileAsText(profile), jsonText(profile)};
    }

    bool wantsEveryInstruction() const override { return isCounting_; }

    void launchBegan(const Running& current) override {
        if (!isCounting_) return;
        running_ = &current;
        const Grid& grid = *current.grid;
        const Site site = current.operation->caller.site;
        KernelCounts*& counts = countsOf_[grid.kernel];
        if (counts == nullptr) kernels_.push_back(counts = new KernelCounts{grid, site});
        kernel_ = counts;
        ++counts->launches;
        counts->launchesByHost += current.operation->graphLaunch == nullptr ? 1 : 0;
        counts->warps += static_cast<double>(volumeOf(grid.blocks) * grid.warpsPerBlock());
        if (threadsIn(grid) > threadsIn(counts->largest))
            std::tie(counts->largest, counts->launchedAt) = std::tie(grid, site);
        counter_.beginLaunch();
    }

    void launchEnded() override {
        if (isCounting_ && running_->operation->estimate)
            kernel_->estimate.add(*running_->operation->estimate);
    }

    void operationBegan(const std::shared_ptr<Operation>& operation,
                        bool /*hostWillWait*/) override {
        if (section_) section_->push_back(operation);
        const auto* copy = std::get_if<Copy>(&operation->work);
        if (copy == nullptr || operation->graphLaunch != nullptr) return;
        const GpuTimeline::Cost cost = GpuTimeline::costOf(*copy);
        if (cost.engine == GpuTimeline::Engine::Multiprocessors) return;
        CopyCounts& counts = copies_[operation->caller.site];
        ++counts.count;
        counts.bytes += copy->box.width * copy->box.height * copy->box.depth;
        counts.microseconds += card::kCallMicroseconds + cost.duration;
        counts.places.insert(
            (cost.engine == GpuTimeline::Engine::CopyIn ? copy->to : copy->from).start);
    }

    void blockBegan() override {
        counter_.beginBlock();
        warpsAtBarrier_ = 0;
    }

    // A warp's lanes may arrive one group after another.
    void reachedBarrier(Lanes /*lanes*/, Site site) override {
        if (!isCounting_) return;
        const unsigned warp = 1U << running_->warp();
        if ((warpsAtBarrier_ & warp) == 0) countOnce(site, BlockBarrier);
        warpsAtBarrier_ |= warp;
    }

    void barrierPassed(uint32_t warps) override {
        counter_.passBarrier();
        warpsAtBarrier_ &= ~warps;
    }

    void executing(const ptx::Instruction& instruction, Lanes lanes) override {
        if (!isCounting_ || instruction.cost == ptx::Cost::Free) return;
        KernelCounts::Runs& runs = kernel_->instructions[&instruction];
        ++runs.count;
        runs.lanes += countLanes(lanes);
        if (instruction.cost < ptx::Cost::Tensor) return;
        const ptx::Opcode& opcode = *instruction.opcode;
        if (instruction.cost == ptx::Cost::Tensor) countProduct(instruction);
        if (instruction.cost == ptx::Cost::Shuffle && opcode.name == "shfl")
            countOnce(instruction.site, WarpShuffle);
        if (priceOf(instruction).role == Price::Role::Bulk && opcode.has("global") &&
            !opcode.has("prefetch")) {
            countOnce(instruction.site, opcode.has("bulk_group") ? TmaStore : TmaLoad);
            counter_.beginTma();
        }
    }

    void accessed(const Request& request) override {
        const Access& access = request.access;
        if (isCounting_ && access.manner == Access::Manner::Tma)
            counter_.countTma(request, *kernel_);
        // Nsight Compute counts no requests for an mbarrier, TMA, wgmma, or what cp.async writes.
        if (!isCounting_ || access.manner == Access::Manner::Barrier || access.isInAsyncProxy() ||
            (access.manner == Access::Manner::Async && access.writes()))
            return;
        forEachSpace(request, [&](Lanes lanes, Region& region) {
            if (region.space == Space::Constant) return;
            if (request.region != nullptr) return count(request);
            Request part = request;
            part.access = request.accessOf(firstLane(lanes));
            part.lanes = lanes;
            part.region = &region;
            count(part);
        });
    }

    // The counts so far explain nothing, so only the page is written, for the fault's sake.
    void programStopped() override {
        if (page_ != nullptr) page_->write(kernels_, copiesToJudge());
    }

    void programEnded() override {
        programStopped();
        const Json profile = profileOf(kernels_, copiesToJudge());
        std::fflush(stdout);
        if (!isOnRequest_) std::fprintf(stderr, "\n%s", profileAsText(profile).c_str());
        writeJsonFile("PRIMER_PROFILE_JSON", profile);
    }

private:
    const Copies* copiesToJudge() const { return isOnRequest_ ? nullptr : &copies_; }

    Tally& countOnce(Site site, Instruction instruction, uint64_t steps = 1) {
        Tally& tally = kernel_->sites[{site, instruction}].fresh;
        ++tally.requests;
        tally.steps += steps;
        return tally;
    }

    // Each row of A and each column of B has 32 bytes. The four warps of a wgmma read B once
    // between them, and each reads its own 16 rows of A, unless it has those in registers.
    void countProduct(const ptx::Instruction& product) {
        ++kernel_->tensorProducts;
        if (product.opcode->name != "wgmma") return;
        const bool readsA = product.operands[size_t{2} * product.destinations].isWide;
        const uint64_t bytes = uint64_t{32} * (product.opcode->shape().n / 4 + (readsA ? 16 : 0));
        countOnce(product.site, WgmmaLoad, bytes / (uint64_t{kBanks} * kBankBytes)).usedBytes +=
            bytes;
    }

    void count(const Request& request) {
        const uint64_t steps = counter_.count(request, running_->warp(), *kernel_);
        if (page_ != nullptr)
            page_->sampleOf(*kernel_).add(request, steps, *running_, kernel_->launches);
    }

    std::vector<const KernelCounts*> kernels_;  // in the order of their first launches
    std::map<const Kernel*, KernelCounts*> countsOf_;
    Copies copies_;
    std::optional<Operations> section_;  // of profileOfSection()
    bool isOnRequest_ = false;
    bool isCounting_ = true;

    Page* page_ = nullptr;  // if one is wanted
    const Running* running_ = nullptr;
    KernelCounts* kernel_ = nullptr;
    RequestCounter counter_;
    unsigned warpsAtBarrier_ = 0;  // one bit for each
};

Profiler* profiler = nullptr;

Profiler& requireProfiler() {
    if (profiler == nullptr) stop("error: a profile needs a program built with --profile\n");
    return *profiler;
}

}  // namespace

bool enableCounters() {
    if (isProfiled()) return true;
    const MachineLock lock;  // another thread may be running a kernel of another library
    addObserverFirst(profiler = new Profiler);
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
    return requireProfiler().profileOfSection(work);
}

// profileDuring() for Python's ctypes. Returns false, and does nothing, if there is no profiler.
extern "C" bool primerProfile(void (*work)(), void (*take)(const char* text, const char* json)) {
    if (!isProfiled()) return false;
    const PrintedProfile profile = profileDuring(work);
    take(profile.text.c_str(), profile.json.c_str());
    return true;
}

}  // namespace primer::emulator
