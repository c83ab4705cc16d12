// What the checks of kernels and of host code share: all that is needed to read a Record.
#pragma once

#include "checker/history.hpp"
#include "checker/ordering.hpp"
#include "checker/sites.hpp"

namespace primer::emulator {

struct Timeline {
    Ordering ordering;
    History history;
    Sites sites;
};

}  // namespace primer::emulator
