#include "libraries/nvidia/blas_product.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace primer::emulator::blas {
namespace {

// A tile of sums fits in the CPU's vector registers.
constexpr int kTileRows = 8;
constexpr int kTileColumns = 4;

template <typename Real, int size>
struct Strip {
    Real values[size];
};

// The rows from `first` on, as one strip for each column. Rows past the end are 0.
template <typename Real, int size>
void pack(const Matrix& matrix, long long first, Strip<Real, size>* strips) {
    for (long long column = 0; column < matrix.columns(); ++column) {
        for (int row = 0; row < size; ++row) {
            strips[column].values[row] =
                first + row < matrix.rows() ? static_cast<Real>(matrix.at(first + row, column)) : 0;
        }
    }
}

template <typename Real>
using Tile = std::array<Strip<Real, kTileRows>, kTileColumns>;

template <typename Real>
Tile<Real> sumsOf(const Strip<Real, kTileRows>* a, const Strip<Real, kTileColumns>* b,
                  long long depth) {
    Tile<Real> sums{};
    for (long long step = 0; step < depth; ++step) {
#pragma GCC unroll 4
        for (int column = 0; column < kTileColumns; ++column) {
#pragma GCC unroll 8
            for (int row = 0; row < kTileRows; ++row)
                sums[column].values[row] += a[step].values[row] * b[step].values[column];
        }
    }
    return sums;
}

template <typename Real>
void multiply(double alpha, const Matrix& a, const Matrix& b, double beta, const Matrix& c) {
    const long long depth = alpha == 0 ? 0 : a.columns();
    const long long tilesAcross = (c.columns() + kTileColumns - 1) / kTileColumns;
    std::vector<Strip<Real, kTileRows>> rowsOfA(depth);
    std::vector<Strip<Real, kTileColumns>> allOfB(tilesAcross * depth);
    for (long long tile = 0; tile < tilesAcross && depth > 0; ++tile)
        pack(b.transposed(), tile * kTileColumns, allOfB.data() + tile * depth);

    for (long long top = 0; top < c.rows(); top += kTileRows) {
        if (depth > 0) pack(a, top, rowsOfA.data());
        for (long long tile = 0; tile < tilesAcross; ++tile) {
            const Tile<Real> sums = sumsOf(rowsOfA.data(), allOfB.data() + tile * depth, depth);
            const long long left = tile * kTileColumns;
            for (long long j = left; j < std::min(left + kTileColumns, c.columns()); ++j) {
                for (long long i = top; i < std::min(top + kTileRows, c.rows()); ++i) {
                    const double kept = beta == 0 ? 0 : beta * c.at(i, j);
                    c.set(i, j, alpha * sums[j - left].values[i - top] + kept);
                }
            }
        }
    }
}

}  // namespace

void submitProduct(BlasCall& blas, const Scalar& alpha, const Operand& a, const Operand& b,
                   const Scalar& beta, const Operand& c) {
    if (!alpha.isKnownZero()) {
        blas.reads(a.name, a.matrix);
        blas.reads(b.name, b.matrix);
    }
    blas.writes(c.name, c.matrix);
    if (beta.isKnownNonZero()) blas.reads(c.name, c.matrix);
    const auto multiplyOne = c.matrix.type == CUDA_R_64F ? multiply<double> : multiply<float>;
    blas.submit([=] {
        for (long long each = 0; each < c.matrix.count; ++each) {
            multiplyOne(alpha.value(), a.matrix.inBatch(each), b.matrix.inBatch(each), beta.value(),
                        c.matrix.inBatch(each));
        }
    });
}

}  // namespace primer::emulator::blas
