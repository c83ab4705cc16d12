#include "profiler/page/page.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <string_view>

#include "profiler/kernel_names.hpp"
#include "profiler/page/source_text.hpp"
#include "profiler/printers.hpp"

namespace primer::emulator {
namespace {

// CMake joins the files of web/ into this.
constexpr std::string_view kPageTemplate =
#include "page_template.inc"
    ;
constexpr std::string_view kPlaceForData = "{ \"data\": \"goes here\" }";

constexpr size_t kMostPageBytes = 4'900'000;

// How much of the records the page gets.
struct Allowance {
    size_t requests = 4000;
    size_t elements = 100'000;
    size_t kernels = 256;
    size_t faults = 32;
};

template <typename Xyz>
Json describeXyz(Xyz value) {
    return Json::array({value.x, value.y, value.z});
}

void addPlace(Json& json, const SourceLine& place) {
    json["file"] = place.file;
    json["line"] = place.line;
}

Json describeRequest(const RequestSample& sample, const AccessSample& kernel) {
    const Request& request = sample.request;
    Json json;
    json["array"] = sample.array;
    json["launch"] = sample.launch;
    json["block"] = describeXyz(sample.block);
    json["threads"] = describeXyz(sample.threads);
    json["warp"] = sample.warp;
    json["iteration"] = sample.iteration;
    json["steps"] = sample.steps;
    json["bytes"] = request.access.bytes;
    if (usesBanks(sample.key.second)) json["together"] = lanesServedTogether(request);
    if (sample.faultyLane) json["faultyLane"] = *sample.faultyLane;
    const char* start = kernel.arrays[sample.array].region.start;
    Json& offsets = json["offsets"] = Json::array();
    for (unsigned lane = 0; lane < kLanes; ++lane)
        offsets.push_back(hasLane(request.lanes, lane) ? Json(request.addresses[lane] - start)
                                                       : Json());
    return json;
}

bool isSameRequest(const RequestSample& a, const RequestSample& b) {
    return a.launch == b.launch && a.block.x == b.block.x && a.block.y == b.block.y &&
           a.block.z == b.block.z && a.warp == b.warp && a.iteration == b.iteration;
}

// With too little room, the warps lose their last iterations.
uint32_t iterationsThatFit(const SiteSample& site, size_t mostRequests) {
    if (site.requests.empty()) return 0;
    const size_t warps = warpsOf(site.requests.front().threads);
    return std::min(mostRequests, kMostRequestsPerSite) / warps;
}

std::vector<RequestSample> requestsToShow(const KernelCounts::Key& key, const AccessSample& kernel,
                                          uint32_t iterations) {
    const SiteSample& site = kernel.sites.at(key);
    std::vector<RequestSample> shown;
    for (const RequestSample& sample : site.requests) {
        if (sample.iteration < iterations) shown.push_back(sample);
    }
    const auto include = [&](const RequestSample& extra) {
        const auto same = std::find_if(shown.begin(), shown.end(), [&](const RequestSample& each) {
            return isSameRequest(each, extra);
        });
        if (same == shown.end()) {
            shown.push_back(extra);
        } else {
            *same = extra;
        }
    };
    if (site.costliest) include(*site.costliest);
    for (const RequestSample& fault : kernel.faults) {
        if (fault.key == key) include(fault);
    }
    return shown;
}

Json describeAccesses(const KernelCounts& counts, const AccessSample& kernel,
                      size_t requestsPerSite) {
    Json accesses = Json::array();
    for (const auto& [key, site] : kernel.sites) {
        const uint32_t iterations = iterationsThatFit(site, requestsPerSite);
        Json requests = Json::array();
        for (const RequestSample& sample : requestsToShow(key, kernel, iterations))
            requests.push_back(describeRequest(sample, kernel));
        if (requests.empty()) continue;
        Json& access = accesses.emplace_back();
        addPlace(access, placeOf(key.first));
        access["kind"] = nameOf(key.second);
        const auto counted = counts.sites.find(key);
        access["steps"] = counted == counts.sites.end() ? 0 : counted->second.total().steps;
        access["wholeIterations"] = iterations;  // those that have every warp of the first block
        access["requests"] = std::move(requests);
    }
    return accesses;
}

// Block, thread and times for each element, as "0 5 1 0 6 1 ". So many JSON values would take
// longer to make than a small program takes to run.
std::string describeTouches(const std::vector<ArraySample::Touch>& touches, size_t most) {
    constexpr size_t kLongestTouch = 24;
    const size_t count = std::min(touches.size(), most);
    std::string text(count * kLongestTouch, ' ');
    char* end = text.data();
    for (size_t i = 0; i < count; ++i) {
        const ArraySample::Touch& touch = touches[i];
        for (const uint32_t value : {touch.block, uint32_t{touch.thread}, uint32_t{touch.times}})
            end = std::to_chars(end, text.data() + text.size(), value).ptr + 1;
    }
    text.resize(end - text.data());
    return text;
}

Json describeArray(const ArraySample& array, size_t mostElements) {
    const Region& region = array.region;
    Json json;
    if (region.name != nullptr) json["name"] = region.name;
    if (region.name == nullptr) addPlace(json["allocated"], placeOf(region.allocatedAt));
    if (array.argument) json["argument"] = *array.argument + 1;
    json["isShared"] = region.space == Space::Shared;
    json["bytes"] = region.bytes;
    json["misalignment"] = reinterpret_cast<uintptr_t>(region.start) % (kBanks * kBankBytes);
    json["pitch"] = region.pitch;
    json["elementBytes"] = array.elementBytes;
    json["firstElement"] = array.firstElement;
    json["blocks"] = describeXyz(array.blocks);
    json["threads"] = describeXyz(array.threads);
    json["loads"] = describeTouches(array.loads, mostElements);
    json["stores"] = describeTouches(array.stores, mostElements);
    return json;
}

Json describeOperations(const StreamLog& log) {
    Json operations = Json::array();
    for (const StreamLog::Entry& entry : log.entries()) {
        Json& json = operations.emplace_back();
        json["kind"] = entry.kind;
        json["after"] = entry.after;
        if (!entry.operation) continue;
        const Operation& operation = *entry.operation;
        addPlace(json, placeOf(operation.caller.site));
        json["stream"] = operation.stream.id;
        json["device"] = operation.stream.device;
        json["isDefaultStream"] = operation.stream.kind == Stream::Kind::Legacy;
        json["isPageable"] = entry.isPageable;
        if (const auto* grid = std::get_if<Grid>(&operation.work))
            json["kernel"] = instanceNameOf(*grid->kernel);
    }
    return operations;
}

Json describeFault(const LocatedFault& fault) {
    Json json;
    addPlace(json, fault.place);
    json["text"] = faultAsText(fault);
    json["related"] = Json::array();
    for (const SourceLine& place : fault.related) addPlace(json["related"].emplace_back(), place);
    return json;
}

// Those that the counts do not have.
std::vector<Site> sitesOf(const PageRecords& records) {
    std::vector<Site> sites;
    for (const StreamLog::Entry& entry : records.streams.entries()) {
        if (entry.operation) sites.push_back(entry.operation->caller.site);
    }
    for (const auto& kernel : records.samples) {
        for (const ArraySample& array : kernel.second.arrays)
            sites.push_back(array.region.allocatedAt);
    }
    return sites;
}

std::vector<SourceLine> placesIn(const Profile& profile, const PageRecords& records) {
    std::vector<SourceLine> places;
    places.reserve(profile.total.lines.size());
    for (const auto& line : profile.total.lines) places.push_back(line.first.place);
    for (const Finding& finding : profile.findings) places.push_back(finding.place);
    for (const LocatedFault& fault : records.faults) {
        places.push_back(fault.place);
        places.insert(places.end(), fault.related.begin(), fault.related.end());
    }
    return places;
}

Json describeAll(const std::vector<const KernelCounts*>& kernels, const Profile& profile,
                 const PageRecords& records, const Allowance& allowance) {
    const size_t shown = std::min(kernels.size(), allowance.kernels);
    size_t sites = 1;
    size_t lists = 0;  // of touches
    for (size_t i = 0; i < shown; ++i) {
        const AccessSample& sample = records.samples.at(kernels[i]);
        sites += sample.sites.size();
        for (const ArraySample& array : sample.arrays)
            lists += (array.loads.empty() ? 0 : 1) + (array.stores.empty() ? 0 : 1);
    }

    Json counted = profileAsJson(profile);
    Json page;
    page["program"] = program_invocation_short_name;
    page["findings"] = counted["findings"];
    page["kernels"] = Json::array();
    page["kernelsLeftOut"] = kernels.size() - shown;
    for (size_t i = 0; i < shown; ++i) {
        const AccessSample& sample = records.samples.at(kernels[i]);
        Json& kernel = page["kernels"].emplace_back();
        kernel["name"] = profile.kernels[i].name;
        kernel["summary"] = summaryAsText(profile.kernels[i]);
        kernel["lines"] = std::move(counted["kernels"][i]["lines"]);
        kernel["accesses"] = describeAccesses(*kernels[i], sample, allowance.requests / sites);
        kernel["arrays"] = Json::array();
        for (const ArraySample& array : sample.arrays) {
            kernel["arrays"].push_back(
                describeArray(array, allowance.elements / std::max<size_t>(lists, 1)));
        }
    }
    page["operations"] = describeOperations(records.streams);
    page["operationsLeftOut"] = records.streams.operationsLeftOut();
    page["faults"] = Json::array();
    for (size_t i = 0; i < std::min(records.faults.size(), allowance.faults); ++i)
        page["faults"].push_back(describeFault(records.faults[i]));
    page["files"] = sourceTextAround(placesIn(profile, records));
    return page;
}

// With no '<' in it, no text of the user's can end the script element that holds the data.
std::string pageWith(const Json& data) {
    const size_t place = kPageTemplate.find(kPlaceForData);
    std::string page(kPageTemplate.substr(0, place));
    for (const char letter : jsonText(data, -1)) {
        if (letter == '<') {
            page += "\\u003c";
        } else {
            page += letter;
        }
    }
    return page.append(kPageTemplate.substr(place + kPlaceForData.size()));
}

}  // namespace

void writePage(const std::vector<const KernelCounts*>& kernels, const PageRecords& records) {
    lookUpLines(kernels, sitesOf(records));
    const Profile profile = profileOf(kernels);
    // The first allowance fits any size of problem. Only a very large program needs less.
    Allowance allowance;
    std::string page = pageWith(describeAll(kernels, profile, records, allowance));
    while (page.size() > kMostPageBytes && allowance.kernels > 0) {
        allowance = {allowance.requests / 2, allowance.elements / 2,
                     std::min(allowance.kernels, kernels.size()) / 2, allowance.faults / 2};
        page = pageWith(describeAll(kernels, profile, records, allowance));
    }
    writeTextFile(kPageVariable, app::profilePageKind(), page);
}

}  // namespace primer::emulator
