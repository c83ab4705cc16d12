// The rows of faults.def. This header needs nothing else of the emulator, so `lab` includes it too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace primer::emulator {

enum class FaultId : uint8_t {
#define FAULT(name, id, title, severity) name,
#include "../faults.def"
#undef FAULT
};

enum class Severity : uint8_t { Error, Warning };

struct FaultRow {
    FaultId name;
    const char* id;
    const char* title;
    Severity severity;
};

inline constexpr FaultRow kFaults[] = {
#define FAULT(name, id, title, severity) {FaultId::name, id, title, Severity::severity},
#include "../faults.def"
#undef FAULT
};

constexpr const FaultRow& rowOf(FaultId fault) {
    return kFaults[static_cast<size_t>(fault)];
}

inline std::optional<FaultId> faultWithId(std::string_view id) {
    for (const FaultRow& row : kFaults) {
        if (row.id == id) return row.name;
    }
    return std::nullopt;
}

}  // namespace primer::emulator
