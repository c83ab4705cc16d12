#include "rewriter/side_bodies.hpp"

#include "rewriter/declarations.hpp"

namespace primer::emulator {
namespace {

struct DeviceLambda {
    size_t first;
    size_t body;
    size_t last;
    bool isAlsoForHost;
};

// The __device__ members of a local class count too.
std::vector<DeviceLambda> deviceLambdasIn(const SideText& text, const ScopeItem& item) {
    std::vector<DeviceLambda> lambdas;
    for (size_t at = item.body.value_or(item.first); at < item.last; ++at) {
        if (text[at] != "__device__") continue;
        const Declaration found = declarationAround(text, at);
        if (!found.body) continue;
        lambdas.push_back({found.first, *found.body, found.last, found.has(text, "__host__")});
        at = found.last;
    }
    return lambdas;
}

// A lambda uses these without capturing them, so each side would give it its own.
std::string constantsAndTypesIn(const SideText& text, size_t first, size_t end) {
    std::string declarations;
    bool isInOne = false;
    for (size_t at = first; at < end; ++at) {
        isInOne = text[at] != ";" &&
                  (isInOne || text.isOneOf(at, {"const", "constexpr", "enum", "typedef", "using"}));
        if (isInOne) declarations += text[at];
    }
    return declarations;
}

// Both bodies may have the same label, so those of one are made local to its block.
std::string localLabelsFor(const SideText& text, size_t first, size_t last) {
    std::set<std::string_view> labels;
    for (size_t at = first; at < last; ++at) {
        if (text[at] == "goto") labels.insert(text[at + 1]);
    }
    std::string declarations;
    for (const std::string_view label : labels)
        declarations += " __label__ " + std::string(label) + ";";
    return declarations;
}

}  // namespace

void SideBodies::insert(size_t place, size_t first, size_t last) {
    if (place == host_.size()) {
        ending_ += device_.excerpt(first, last);
    } else {
        host_.insertBefore(place, device_.excerpt(first, last) + host_.markerFor(place));
    }
}

void SideBodies::takeDeviceText(const ScopeItem& onHost, const ScopeItem& onDevice) {
    insert(onHost.first, onDevice.first, onDevice.last);
    host_.eraseWithPragmas(onHost.first, onHost.last);
}

void SideBodies::keepBoth(const ScopeItem& onHost, const ScopeItem& onDevice) {
    // A macro may give these to the device alone. The rewriter needs to see them.
    if (onDevice.has(device_, {"__device__"})) {
        size_t part = 0;  // past `template <...>` and `extern "C"`
        while (part + 2 < onHost.head.size() &&
               host_.isOneOf(onHost.head[part], {"template", "extern"}))
            part += 2;
        const size_t start = onHost.head[part];
        if (!onHost.has(host_, {"__device__"})) host_.insertBefore(start, " __device__ ");
        if (!onHost.has(host_, {"__host__"})) host_.insertBefore(start, " __host__ ");
    }
    if (onHost.body && onDevice.body) keepBothBodies(*onHost.body, *onDevice.body);
}

void SideBodies::keepBothBodies(size_t hostBrace, size_t deviceBrace) {
    const size_t hostEnd = host_.partner(hostBrace);
    const size_t deviceEnd = device_.partner(deviceBrace);
    if (host_.spelling(hostBrace, hostEnd) == device_.spelling(deviceBrace, deviceEnd)) return;
    host_.insertBefore(hostBrace, "{ if (::primer::emulator::runsOnDevice()) {" +
                                      localLabelsFor(device_, deviceBrace, deviceEnd) +
                                      device_.excerpt(deviceBrace + 1, deviceEnd) + " else" +
                                      host_.markerFor(hostBrace));
    host_.insertAfter(hostEnd, " }");
    keptBoth_ = true;
}

void SideBodies::mergeLambdas(const ScopeItem& onHost, const ScopeItem& onDevice) {
    const std::vector<DeviceLambda> ofHost = deviceLambdasIn(host_, onHost);
    const std::vector<DeviceLambda> ofDevice = deviceLambdasIn(device_, onDevice);
    const std::string where = " in '" + host_.nameOf(onHost) + "'";
    if (ofHost.size() != ofDevice.size())
        host_.refuse(onHost.first, "a number of __device__ lambdas" + where);
    for (size_t i = 0; i < ofHost.size(); ++i) {
        const DeviceLambda& mine = ofHost[i];
        const DeviceLambda& theirs = ofDevice[i];
        if (constantsAndTypesIn(host_, i == 0 ? onHost.first : ofHost[i - 1].last, mine.first) !=
            constantsAndTypesIn(device_, i == 0 ? onDevice.first : ofDevice[i - 1].last,
                                theirs.first))
            host_.refuse(mine.first, "a __device__ lambda" + where + " after a constant or type");
        if (mine.isAlsoForHost) {
            keepBothBodies(mine.body, theirs.body);
        } else {
            insert(mine.first, theirs.first, theirs.last);
            host_.eraseWithPragmas(mine.first, mine.last);
        }
    }
}

}  // namespace primer::emulator
