// Every option of cpu-nvcc, and what it does.
#pragma once

#include <functional>

#include "driver/arguments.hpp"

namespace primer::emulator {

struct Option {
    // Separated by spaces. As with nvcc, -run may also be written --run. If the last word is VALUE,
    // the option takes one.
    const char* names;
    std::function<void(const std::string& value)> action{};
};

// The actions change `to`. An option that takes no value gives its action the name that was used.
std::vector<Option> optionsFor(Arguments& to);

// Splits one of nvcc's lists. A comma stays if it is in double quotes or follows a backslash.
Words splitAtCommas(const std::string& list);

}  // namespace primer::emulator
