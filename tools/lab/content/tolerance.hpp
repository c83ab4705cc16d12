// How far a value may be from the right one.
#pragma once

#include <algorithm>
#include <cmath>

#include "primer/compare.hpp"

namespace primer::lab {

struct Tolerance {
    double absolute = 0;  // "tolerance" in lab.json; above 1, it grows with the right value
    double relative = 0;

    bool allows(double actual, double wanted) const {
        if (std::isinf(wanted)) return actual == wanted;
        const double size = std::abs(wanted);
        return isClose(actual, wanted, std::max(absolute * std::max(1.0, size), relative * size));
    }
};

}  // namespace primer::lab
