// NVIDIA's libraries, behind plain functions. A peer that this toolkit lacks is empty.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "sort/sort.hpp"
#include "sparse/sparse.hpp"

namespace bench {

// Queues the work on the default stream. Set-up has been done before it is returned.
using Launch = std::function<void()>;

Launch cubAdd(const float* a, const float* b, float* sum, size_t size);
Launch cubScale(const float* in, float factor, float* out, size_t size);

Launch cubSum(const float* in, size_t size, float* sum);
Launch cubHistogram(const uint8_t* bytes, size_t size, unsigned* counts);
Launch cubScan(const uint32_t* in, uint32_t* out, size_t size);
Launch cubSort(const sort::Arrays& arrays);

// y = A x for a square matrix, by the faster of cuSPARSE's two algorithms for CSR.
Launch cusparseMultiply(const sparse::Csr& a, const float* x, float* y);

// C = A B, where A is m x k, B is k x n, and each is stored row after row.
Launch cublasMultiply(const float* a, const float* b, float* c, int m, int n, int k);
// a and b hold halves. The rows of A are `lda` elements apart, and those of B and C `ldb`.
Launch cublasMultiplyHalves(const void* a, const void* b, float* c, int m, int n, int k, int lda,
                            int ldb);

// These take square matrices and images.
Launch cublasTranspose(const float* in, float* out, int side);
Launch nppBlur(const uint8_t* in, uint8_t* out, int side, int pitch);
Launch nppGrey(const uint8_t* rgb, uint8_t* grey, int side);

}  // namespace bench
