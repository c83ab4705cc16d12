#include "model/variables.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "model/fault.hpp"
#include "model/memory.hpp"
#include "model/observer.hpp"

namespace primer::emulator {
namespace {

struct Variable {
    struct SetAside {
        std::vector<char> bytes;
        std::shared_ptr<Shadow> shadow;
    };

    Region* region = nullptr;
    std::string firstValue;
    std::map<int, SetAside> otherDevices;

    void takeFirstValue() const {
        std::fill(std::copy(firstValue.begin(), firstValue.end(), region->start),
                  region->start + region->bytes, 0);
    }

    void moveTo(int device) {
        otherDevices[region->device] = {{region->start, region->start + region->bytes},
                                        std::move(region->shadow)};
        region->device = device;
        auto own = otherDevices.extract(device);
        if (own.empty()) return takeFirstValue();
        std::copy(own.mapped().bytes.begin(), own.mapped().bytes.end(), region->start);
        region->shadow = own.mapped().shadow;
    }
};

// The variables, for as long as their lock is held.
struct Variables {
    Unwatched unwatched;
    std::lock_guard<std::recursive_mutex> lock{memory().mutex};
    std::map<const char*, Variable>& byHostSide = lasting<std::map<const char*, Variable>>();
};

int deviceInUse = 0;

}  // namespace

Region& placeVariable(const std::string& name, Space space, void* onHost, size_t bytes) {
    const Variables all;
    Region description{bytes, space, Region::Origin::Variable, deviceInUse};
    description.name = strdup(name.c_str());
    Region* region = space == Space::Managed ? &memory().adopt(onHost, description)
                                             : memory().allocate(description);
    if (region == nullptr) stop("the emulated device has no room for this program's variables\n");
    all.byHostSide[onHost != nullptr ? static_cast<char*>(onHost) : region->start].region = region;
    return *region;
}

void setFirstValue(Region& variable, const std::string& value) {
    const Variables all;
    for (auto& [onHost, each] : all.byHostSide) {
        if (each.region != &variable) continue;
        each.firstValue = value;
        each.takeFirstValue();
    }
}

const Region* variableWithHostSide(const void* address) {
    const Variables all;
    const auto after = all.byHostSide.upper_bound(static_cast<const char*>(address));
    if (after == all.byHostSide.begin()) return nullptr;
    const auto& [onHost, variable] = *std::prev(after);
    return static_cast<const char*>(address) < onHost + variable.region->bytes ? variable.region
                                                                               : nullptr;
}

Region* variableNamedBy(const void* symbol) {
    const Variables all;
    for (const auto& [onHost, variable] : all.byHostSide) {
        if (symbol == onHost || symbol == variable.region->pointer) return variable.region;
    }
    return nullptr;
}

void useVariablesOf(int device) {
    if (device == deviceInUse) return;
    const Variables all;
    for (auto& entry : all.byHostSide) {
        if (entry.second.region->space != Space::Managed) entry.second.moveTo(device);
    }
    deviceInUse = device;
}

void restoreFirstValues(int device) {
    useVariablesOf(device);
    const Variables all;
    for (const auto& entry : all.byHostSide) {
        if (entry.second.region->device == device) entry.second.takeFirstValue();
    }
}

void releaseVariablesIn(AddressRange image, Site site) {
    const Variables all;
    for (auto next = all.byHostSide.begin(); next != all.byHostSide.end();) {
        const auto variable = next++;
        if (!image.holds(variable->first)) continue;
        memory().release(*variable->second.region, site);
        all.byHostSide.erase(variable);
    }
}

}  // namespace primer::emulator
