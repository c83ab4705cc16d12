// SpMV: y = A x, where the matrix A is sparse, and x and y are ordinary vectors.
#pragma once

#include <vector>

#include "primer/variant.hpp"

namespace sparse {

// Compressed sparse rows. Row r has the nonzeros from rowStart[r] up to, but not including,
// rowStart[r + 1]. Nonzero i has the value values[i], and is in the column columns[i].
struct Csr {
    int rows;
    int nonzeros;
    const int* rowStart;
    const int* columns;
    const float* values;
};

// ELL gives every row `width` slots. Slot s of row r is at [s * rows + r], in both arrays.
struct Ell {
    int rows;
    int width;
    const int* columns;  // kPadding in the slots that a short row does not need
    const float* values;
};

constexpr int kPadding = -1;

// The nonzeros of a Csr, cut into tiles of kTileSize. A row belongs to the tile in which it ends.
// Tile t has the rows from firstRow[t] up to, but not including, firstRow[t + 1].
struct Tiles {
    int count;
    const int* firstRow;
    float* carries;  // a workspace of `count` floats, which two streams must not share
};

constexpr int kTileSize = 1024;

// One matrix in the forms that the variants need. DeviceMatrix, in matrix.hpp, makes them.
struct Matrix {
    Csr csr;
    Ell ell;
    Tiles tiles;
};

// All the arrays are on the device, as cudaMalloc returned them.
using Launch = void(const Matrix& a, const float* x, float* y);

void launchThreadPerRow(const Matrix& a, const float* x, float* y);
void launchWarpPerRow(const Matrix& a, const float* x, float* y);
void launchEll(const Matrix& a, const float* x, float* y);
void launchBalanced(const Matrix& a, const float* x, float* y);

inline std::vector<primer::Variant<Launch>> variants() {
    return {{"thread-per-row", launchThreadPerRow},
            {"warp-per-row", launchWarpPerRow},
            {"ell", launchEll},
            {"balanced", launchBalanced}};
}

}  // namespace sparse
