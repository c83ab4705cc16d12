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
    std::vector<char> firstValue;
    std::map<int, SetAside> otherDevices;

    void takeFirstValue() const {
        std::copy(firstValue.begin(), firstValue.end(), region->start);
        notify(&Observer::initialised, *region);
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

const char* plain(const volatile void* address) {
    return static_cast<const char*>(const_cast<const void*>(address));
}

void rememberFirstValue(Variable& variable, const char* onHost) {
    variable.firstValue.assign(onHost, onHost + variable.region->bytes);
    variable.takeFirstValue();
}

}  // namespace

// Each CPU thread asks for its own reference to the variable, and all must get the same memory.
void* placeVariable(const char* name, Space space, const volatile void* onHost, size_t bytes) {
    const Variables inUse;
    Variable& variable = Variables::byHostSide()[plain(onHost)];
    if (variable.region != nullptr) return variable.region->start;
    variable.region = memory().allocate(
        {bytes, space, Region::Origin::Variable, Variables::deviceInUse, nullptr, name});
    if (variable.region == nullptr)
        stop("the emulated device has no room for this program's variables\n");
    rememberFirstValue(variable, plain(onHost));
    return variable.region->start;
}

bool copyFirstValue(const volatile void* onHost) {
    const Variables inUse;
    const auto placed = Variables::byHostSide().find(plain(onHost));
    if (placed != Variables::byHostSide().end()) rememberFirstValue(placed->second, plain(onHost));
    return true;
}

void* hostSideOf(const volatile void* address) {
    const Variables inUse;
    for (const auto& [onHost, variable] : Variables::byHostSide()) {
        if (variable.region->start == address && variable.region->space != Space::Managed)
            return const_cast<char*>(onHost);
    }
    return const_cast<void*>(address);
}

const Region* variableWithHostSide(const void* address) {
    const Variables inUse;
    const auto after = Variables::byHostSide().upper_bound(plain(address));
    if (after == Variables::byHostSide().begin()) return nullptr;
    const auto& [onHost, variable] = *std::prev(after);
    return plain(address) < onHost + variable.region->bytes ? variable.region : nullptr;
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
