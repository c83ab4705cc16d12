#include "profiler/page/page.hpp"

#include <algorithm>
#include <cerrno>
#include <string_view>

#include "report/report.hpp"

namespace primer::emulator {
namespace {

// CMake joins the files of web/ into this.
constexpr std::string_view kPageTemplate =
#include "page_template.inc"
    ;
constexpr std::string_view kPlaceForData = "{ \"data\": \"goes here\" }";

// This much fits the page for any size of problem. Only a very large program needs less.
constexpr size_t kMostPageBytes = 4'900'000;
constexpr size_t kMostRequests = 4000;
constexpr size_t kMostElements = 100'000;
constexpr size_t kMostKernels = 256;
constexpr size_t kMostFaults = 32;

// With no '<' in it, no text of the user's can end the script element that holds the data.
std::string pageWith(const Json& data) {
    const size_t place = kPageTemplate.find(kPlaceForData);
    std::string page(kPageTemplate.substr(0, place));
    for (const char letter : jsonText(data, -1)) letter == '<' ? page += "\\u003c" : page += letter;
    return page.append(kPageTemplate.substr(place + kPlaceForData.size()));
}

}  // namespace

void Page::operationBegan(const std::shared_ptr<Operation>& operation, bool /*hostWillWait*/) {
    streams_.add(operation);
    hostSites_.insert(operation->caller.site);
}

void Page::faultSuspected(const Fault& fault) {
    if (latest_ != nullptr) latest_->noteFault(fault, false);
}

void Page::faultReported(const Fault& fault) {
    if (latest_ != nullptr) latest_->noteFault(fault, true);
    faults_.push_back(faultAsJson(fault));
}

Json Page::describe(const std::vector<const KernelCounts*>& kernels, const Json& profile,
                    unsigned halvings) {
    const size_t shown = std::min(kernels.size(), kMostKernels) >> halvings;
    size_t sites = 1;
    size_t lists = 0;
    for (size_t i = 0; i < shown; ++i) {
        sites += samples_[kernels[i]].siteCount();
        lists += samples_[kernels[i]].listCount;
    }
    Json page{{"program", program_invocation_short_name},
              {"findings", profile["findings"]},
              {"kernels", Json::array()},
              {"kernelsLeftOut", kernels.size() - shown},
              {"operations", streams_.describe()},
              {"operationsLeftOut", streams_.leftOut},
              {"faults", Json::array()}};
    for (size_t i = 0; i < shown; ++i) {
        const AccessSample& sample = samples_[kernels[i]];
        const Json& counted = profile["kernels"][i];
        Json& kernel = page["kernels"].emplace_back();
        kernel["name"] = counted["name"];
        kernel["summary"] = summaryAsText(counted);
        kernel["estimate"] = counted["estimate"];
        kernel["lines"] = counted["lines"];
        kernel["accesses"] =
            sample.describeAccesses(*kernels[i], (kMostRequests >> halvings) / sites);
        kernel["arrays"] =
            sample.describeArrays((kMostElements >> halvings) / std::max<size_t>(lists, 1));
    }
    Json places = profile["findings"];
    for (size_t i = 0; i < std::min(faults_.size(), kMostFaults >> halvings); ++i) {
        page["faults"].push_back(faults_[i]);
        places.push_back(faults_[i]);
        for (const Json& related : faults_[i]["related"]) places.push_back(related);
    }
    page["files"] = sourceTextOf({kernels.data(), kernels.data() + shown}, places);
    return page;
}

void Page::write(const std::vector<const KernelCounts*>& kernels, const Copies* copies) {
    // Each look-up of host code starts a program, so one does them all. The answers are remembered.
    sourceLines(std::vector<Site>(hostSites_.begin(), hostSites_.end()));
    const Json profile = profileOf(kernels, copies);
    std::string page = pageWith(describe(kernels, profile, 0));
    for (unsigned halvings = 1; page.size() > kMostPageBytes && kMostKernels >> (halvings - 1) > 0;
         ++halvings)
        page = pageWith(describe(kernels, profile, halvings));
    writeTextFile(kPageVariable, app::profilePageKind(), page);
}

}  // namespace primer::emulator
