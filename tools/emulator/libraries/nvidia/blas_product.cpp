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
void multiply(double alpha, const Matrix& a, const Matrix& b, double beta, const Matrix& c,
              const Matrix& d, const Epilogue& epilogue) {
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
                    const double value = alpha * sums[j - left].values[i - top] + kept;
                    d.set(i, j, epilogue ? epilogue(i, value) : value);
                }
            }
        }
    }
}

}  // namespace

cudaDataType scalarTypeOf(cublasComputeType_t compute) {
    if (compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC) return CUDA_R_16F;
    if (compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC) return CUDA_R_64F;
    if (compute == CUBLAS_COMPUTE_32I || compute == CUBLAS_COMPUTE_32I_PEDANTIC) return CUDA_R_32I;
    return CUDA_R_32F;
}

void requireTypesThatFit(const Call& call, cudaDataType scalar, cudaDataType a, cudaDataType b,
                         cudaDataType c) {
    const bool isNarrow = a == CUDA_R_16F || a == CUDA_R_16BF;
    if (!isNarrow && a != CUDA_R_32F && a != CUDA_R_64F)
        refuseMissingFeature(call, "integer, complex and 8-bit matrices");
    const bool isUniform = a == scalar && c == scalar && scalar != CUDA_R_16BF;
    const bool isMixed = scalar == CUDA_R_32F && isNarrow && (c == a || c == CUDA_R_32F);
    if (a == b && (isUniform || isMixed)) return;
    throw LibraryRefusal{PRIMER_STATUS(CUBLAS_STATUS_NOT_SUPPORTED),
                         "cuBLAS has no product for this mix of types.",
                         "give A, B, C and the computation one type. Or compute in 32 bits, with A "
                         "and B in one 16-bit type, and C in that type or in float."};
}

void multiplyMatrices(double alpha, const Matrix& a, const Matrix& b, double beta, const Matrix& c,
                      const Matrix& d, const Epilogue& epilogue) {
    const auto multiplyOne = d.type == CUDA_R_64F ? multiply<double> : multiply<float>;
    for (long long each = 0; each < d.count; ++each) {
        multiplyOne(alpha, a.inBatch(each), b.inBatch(each), beta, c.inBatch(each), d.inBatch(each),
                    epilogue);
    }
}

void submitProduct(BlasCall& blas, const Scalar& alpha, const Operand& a, const Operand& b,
                   const Scalar& beta, const Operand& c, const Operand& d,
                   const Epilogue& epilogue) {
    if (!alpha.isKnownZero()) {
        blas.reads(a.name, a.matrix);
        blas.reads(b.name, b.matrix);
    }
    blas.writes(d.name, d.matrix);
    if (beta.isKnownNonZero()) blas.reads(c.name, c.matrix);
    blas.submit([=] {
        multiplyMatrices(alpha.value(), a.matrix, b.matrix, beta.value(), c.matrix, d.matrix,
                         epilogue);
    });
}

}  // namespace primer::emulator::blas
