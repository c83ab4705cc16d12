// One result array beside its reference, cell by cell.
#pragma once

#include <string>
#include <vector>

#include "lab/content/lab.hpp"

namespace primer::lab {

struct Comparison {
    const Argument& argument;
    const std::vector<size_t>& shape;
    const std::vector<double>& before;
    const std::vector<double>& got;
    const std::vector<double>& expected;
    Tolerance tolerance;

    size_t size() const { return got.size(); }
    bool isGrid() const { return shape.size() >= 2; }
    size_t rows() const { return isGrid() && size() > 0 ? size() / columns() : 1; }
    size_t columns() const { return shape.back(); }

    bool near(double actual, double wanted) const { return tolerance.allows(actual, wanted); }
    bool isWrong(size_t cell) const { return !near(got[cell], expected[cell]); }
    bool isWritten(size_t cell) const { return got[cell] != before[cell]; }

    std::vector<size_t> wrongCells() const;

    // The first wrong values and, for a grid, a map of where they are.
    std::string evidence() const;
};

}  // namespace primer::lab
