// A fault with its lines looked up, in its two printed forms.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "model/fault.hpp"

namespace primer::emulator {

// With the keys of docs/checker.md.
nlohmann::ordered_json faultAsJson(const Fault& fault);

inline std::string faultAsText(const Fault& fault) {
    return faultAsJson(fault).at("text");
}

}  // namespace primer::emulator
