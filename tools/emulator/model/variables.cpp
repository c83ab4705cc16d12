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
        if (own.empty()) {
            takeFirstValue();
            return;
        }
        std::copy(own.mapped().bytes.begin(), own.mapped().bytes.end(), region->start);
        region->shadow = own.mapped().shadow;
    }
};

class Variables {
public:
    static std::map<const char*, Variable>& byHostSide() {
        static auto& all = *new std::map<const char*, Variable>;
        return all;
    }

    static inline int deviceInUse = 0;

private:
    Unwatched unwatched_;
    std::lock_guard<std::recursive_mutex> lock_{memory().mutex};
};

}  // namespace

Region& placeVariable(const std::string& name, Space space, void* onHost, size_t bytes) {
    const Variables inUse;
    const Region description{bytes,
                             space,
                             Region::Origin::Variable,
                             Variables::deviceInUse,
                             nullptr,
                             strdup(name.c_str())};
    Region* region = space == Space::Managed ? &memory().adopt(onHost, description)
                                             : memory().allocate(description);
    if (region == nullptr) stop("the emulated device has no room for this program's variables\n");
    Variables::byHostSide()[onHost != nullptr ? static_cast<char*>(onHost) : region->start].region =
        region;
    return *region;
}

void setFirstValue(Region& variable, const std::string& value) {
    const Variables inUse;
    for (auto& [onHost, each] : Variables::byHostSide()) {
        if (each.region != &variable) continue;
        each.firstValue = value;
        each.takeFirstValue();
    }
}

const Region* variableWithHostSide(const void* address) {
    const Variables inUse;
    const auto after = Variables::byHostSide().upper_bound(static_cast<const char*>(address));
    if (after == Variables::byHostSide().begin()) return nullptr;
    const auto& [onHost, variable] = *std::prev(after);
    return static_cast<const char*>(address) < onHost + variable.region->bytes ? variable.region
                                                                               : nullptr;
}

Region* variableNamedBy(const void* symbol) {
    const Variables inUse;
    for (const auto& [onHost, variable] : Variables::byHostSide()) {
        if (symbol == onHost || symbol == variable.region->start) return variable.region;
    }
    return nullptr;
}

void useVariablesOf(int device) {
    if (device == Variables::deviceInUse) return;
    const Variables inUse;
    for (auto& entry : Variables::byHostSide()) {
        if (entry.second.region->space != Space::Managed) entry.second.moveTo(device);
    }
    Variables::deviceInUse = device;
}

void restoreFirstValues(int device) {
    useVariablesOf(device);
    const Variables inUse;
    for (const auto& entry : Variables::byHostSide()) {
        if (entry.second.region->device == device) entry.second.takeFirstValue();
    }
}

}  // namespace primer::emulator
