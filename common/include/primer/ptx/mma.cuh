// ldmatrix and mma.sync: a warp multiplies small matrices that are spread over its registers.
// All 32 lanes must call each of these together.
#pragma once

#include <cuda_fp16.h>

#include "primer/ptx/guards.cuh"

namespace primer {
namespace ptx {

// A lane's share of a 16 x 16 matrix of halves. Each register holds two neighbours from one 8 x 8
// quarter. The order is top left, bottom left, top right, bottom right.
struct Fragment {
    uint32_t quarters[4];
};

// A lane's share of a 16 x 8 matrix of sums. Elements 0 and 1 are neighbours in row lane / 4,
// from column 2 * (lane % 4). Elements 2 and 3 are 8 rows below them.
using Sums = float[4];

// Each lane passes the address of one 16-byte chunk in shared memory. Lanes 0 to 7 give the rows
// of the first quarter, lanes 8 to 15 those of the second, and so on.
inline __device__ Fragment loadFragment(const half* chunk) {
    Fragment f{};
    PRIMER_TURING_ASM(
        "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(f.quarters[0]),
        "=r"(f.quarters[1]), "=r"(f.quarters[2]),
        "=r"(f.quarters[3]) : "r"(sharedAddress(chunk)) : "memory");
    return f;
}

// The same, but each quarter is transposed, so a register holds two neighbours from one column.
inline __device__ Fragment loadFragmentTransposed(const half* chunk) {
    Fragment f{};
    PRIMER_TURING_ASM(
        "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(
            f.quarters[0]),
        "=r"(f.quarters[1]), "=r"(f.quarters[2]),
        "=r"(f.quarters[3]) : "r"(sharedAddress(chunk)) : "memory");
    return f;
}

// sums += a b, where b is 16 x 8. Its two quarters hold neighbours from one column.
inline __device__ void mma(Sums& sums, const Fragment& a, uint32_t bTop, uint32_t bBottom) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
    PRIMER_AMPERE_ASM(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" : "+f"(sums[0]),
        "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) : "r"(a.quarters[0]), "r"(a.quarters[1]),
        "r"(a.quarters[2]), "r"(a.quarters[3]), "r"(bTop), "r"(bBottom));
#else
    // Turing's instruction is half as deep, so it takes two.
    PRIMER_TURING_ASM(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};\n"
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};" : "+f"(sums[0]),
        "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) : "r"(a.quarters[0]), "r"(a.quarters[1]),
        "r"(a.quarters[2]), "r"(a.quarters[3]), "r"(bTop), "r"(bBottom));
#endif
}

}  // namespace ptx
}  // namespace primer
