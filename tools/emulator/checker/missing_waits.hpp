// Describes work that uses memory which earlier work may still be using, and names the missing
// wait.
#pragma once

#include <optional>

#include "model/fault.hpp"
#include "model/observer.hpp"

namespace primer::emulator::faults {

struct EarlierWork {
    const Operation* operation;
    Site site;  // of the access, in a kernel or a callback
    bool wrote;
};

// `later` is null for the host's own code. `thread` is set if it is a launch.
Fault missingWait(const Access& access, const Region& region, const Operation* later,
                  const EarlierWork& earlier, const std::optional<Running>& thread = std::nullopt);

}  // namespace primer::emulator::faults
