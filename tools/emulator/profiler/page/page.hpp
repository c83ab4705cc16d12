// PRIMER_PROFILE_HTML: one self-contained page that draws a profile. web/ has what runs in it.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "model/observer.hpp"
#include "profiler/page/access_sample.hpp"
#include "profiler/page/stream_log.hpp"

namespace primer::emulator {

constexpr const char* kPageVariable = "PRIMER_PROFILE_HTML";

// Keeps what the page needs beyond the counts.
class Page final : public Observer {
public:
    AccessSample& sampleOf(const KernelCounts& kernel) { return *(latest_ = &samples_[&kernel]); }
    void write(const std::vector<const KernelCounts*>& kernels, const Copies* copies);

    void allocated(Region& region) override { hostSites_.insert(region.allocatedAt); }
    void operationBegan(const std::shared_ptr<Operation>& operation, bool hostWillWait) override;
    void hostWaited(bool /*explicitly*/) override { streams_.addHostWait(); }
    void faultSuspected(const Fault& fault) override;
    void faultReported(const Fault& fault) override;

private:
    Json describe(const std::vector<const KernelCounts*>& kernels, const Json& profile,
                  unsigned halvings);

    std::map<const KernelCounts*, AccessSample> samples_;
    AccessSample* latest_ = nullptr;
    StreamLog streams_;
    std::vector<Json> faults_;
    std::set<Site> hostSites_;
};

// source_text.cpp: the kernels' own code, and the single lines that `places` name. Each file has
// its name, and [number, text] for each of those lines.
Json sourceTextOf(const std::vector<const KernelCounts*>& kernels, const Json& places);

}  // namespace primer::emulator
