// wgmma: a warpgroup, which is four warps in a row, starts a product and does not wait for it.
// All 128 threads must call each of these together.
#pragma once

#include "primer/ptx/mma.cuh"
#include "primer/ptx/swizzled_tile.cuh"

namespace primer {
namespace ptx {

constexpr int kWarpgroup = 128;  // threads

// Which warpgroup of its block this thread is in. The shuffle changes nothing, but it shows the
// compiler that all lanes agree, so it can use the warp's uniform registers, as wgmma requires.
inline __device__ unsigned warpgroupIndex() {
    return __shfl_sync(0xffffffff, threadIdx.x / kWarpgroup, 0);
}

// Tells wgmma where an operand lies in a SwizzledTile.
struct Descriptor {
    uint64_t bits;
};

// The operand that starts at this place. `row` is a multiple of 8, and `column` one of 16.
template <int kRows, int kColumns>
__device__ Descriptor describe(const SwizzledTile<kRows, kColumns>& tile, unsigned row,
                               unsigned column) {
    // Addresses and distances are given in units of 16 bytes.
    const uint32_t offset = (column / kPanel * kRows + row) * kPanel + column % kPanel;
    const uint32_t start = sharedAddress(&tile) % (1 << 18) / 16 + offset / kChunk;
    constexpr uint32_t kToNextPanel = kRows * 128 / 16;
    constexpr uint64_t kToNextEightRows = 8 * 128 / 16;
    constexpr uint64_t kSwizzle128Bytes = 1;
    return {(start + (kToNextPanel << 16)) | kToNextEightRows << 32 | kSwizzle128Bytes << 62};
}

// Comes before a batch of products, so that they see what this thread last wrote to its registers.
inline __device__ void beginProducts() {
    PRIMER_HOPPER_ASM("wgmma.fence.sync.aligned;" :: : "memory");
}

// Makes one group of the products that were started since the last call.
inline __device__ void commitProducts() {
    PRIMER_HOPPER_ASM("wgmma.commit_group.sync.aligned;" :: : "memory");
}

// Waits until at most the newest kPending groups are unfinished.
template <int kPending>
__device__ void waitForProducts() {
    PRIMER_HOPPER_ASM("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
}

// The compiler does not know that wgmma writes its sums late, and might read them before the wait.
// Call this after the wait. It claims to change them, and costs no instruction.
template <int kCount>
__device__ void markAsWritten(Sums (&sums)[kCount]) {
#pragma unroll
    for (int i = 0; i < 4 * kCount; ++i) asm volatile("" : "+f"(sums[i / 4][i % 4])::"memory");
}

// A block's registers are shared out evenly at its start. With these, a warpgroup that needs few
// gives some back, and another takes them. The counts are per thread, and multiples of 8.
template <int kRegisters>
__device__ void shrinkRegistersTo() {
    PRIMER_HOPPER_ASM("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(kRegisters));
}

template <int kRegisters>
__device__ void growRegistersTo() {
    PRIMER_HOPPER_ASM("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(kRegisters));
}

// The wrappers below start sums = a b, or sums += a b if `adds`. a is 64 x 16, and b is 16 x N.
// Warp w gets rows 16 w to 16 w + 15 of the result, as N / 8 Sums side by side. A tile holds an
// operand either as it is, or transposed, so that a row of the tile is a column of the operand.
enum Layout { kTransposed = 0, kPlain = 1 };

// PTX has no arrays of registers, so an instruction must list every one of its sums.
// clang-format off
#define PRIMER_NAMES_32 \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, " \
    "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define PRIMER_NAMES_64 PRIMER_NAMES_32 ", " \
    "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
    "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define PRIMER_NAMES_88 PRIMER_NAMES_64 ", " \
    "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, " \
    "%80, %81, %82, %83, %84, %85, %86, %87"
#define PRIMER_NAMES_96 PRIMER_NAMES_88 ", %88, %89, %90, %91, %92, %93, %94, %95"
#define PRIMER_NAMES_112 PRIMER_NAMES_96 ", " \
    "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111"
#define PRIMER_NAMES_128 PRIMER_NAMES_112 ", " \
    "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define PRIMER_SUMS_4(i) "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3])
#define PRIMER_SUMS_16(i) \
    PRIMER_SUMS_4(i), PRIMER_SUMS_4((i) + 1), PRIMER_SUMS_4((i) + 2), PRIMER_SUMS_4((i) + 3)
#define PRIMER_SUMS_32(i) PRIMER_SUMS_16(i), PRIMER_SUMS_16((i) + 4)

// Defines the wrapper for one N. The operands are numbered in order, so those that follow the sums
// have different numbers for each N.
#define PRIMER_DEFINE_WGMMA(N, sumNames, descriptorNames, addsName, layoutNames, ...)     \
    template <Layout kLayoutOfB, Layout kLayoutOfA = kPlain>                              \
    __device__ void wgmma(Sums (&sums)[(N) / 8], Descriptor a, Descriptor b, bool adds) { \
        PRIMER_HOPPER_ASM(                                                                \
            "{\n.reg .pred adds;\nsetp.ne.b32 adds, " addsName ", 0;\n"                   \
            "wgmma.mma_async.sync.aligned.m64n" #N "k16.f32.f16.f16 "                     \
            "{" sumNames "}, " descriptorNames ", adds, 1, 1, " layoutNames ";\n}"        \
            : __VA_ARGS__                                                                 \
            : "l"(a.bits), "l"(b.bits), "r"(int{adds}),                                   \
              "n"(int{kLayoutOfA == kTransposed}), "n"(int{kLayoutOfB}));                 \
    }

PRIMER_DEFINE_WGMMA(64, PRIMER_NAMES_32, "%32, %33", "%34", "%35, %36",
    PRIMER_SUMS_32(0))
PRIMER_DEFINE_WGMMA(128, PRIMER_NAMES_64, "%64, %65", "%66", "%67, %68",
    PRIMER_SUMS_32(0), PRIMER_SUMS_32(8))
PRIMER_DEFINE_WGMMA(176, PRIMER_NAMES_88, "%88, %89", "%90", "%91, %92",
    PRIMER_SUMS_32(0), PRIMER_SUMS_32(8), PRIMER_SUMS_16(16), PRIMER_SUMS_4(20), PRIMER_SUMS_4(21))
PRIMER_DEFINE_WGMMA(192, PRIMER_NAMES_96, "%96, %97", "%98", "%99, %100",
    PRIMER_SUMS_32(0), PRIMER_SUMS_32(8), PRIMER_SUMS_32(16))
PRIMER_DEFINE_WGMMA(224, PRIMER_NAMES_112, "%112, %113", "%114", "%115, %116",
    PRIMER_SUMS_32(0), PRIMER_SUMS_32(8), PRIMER_SUMS_32(16), PRIMER_SUMS_16(24))
PRIMER_DEFINE_WGMMA(256, PRIMER_NAMES_128, "%128, %129", "%130", "%131, %132",
    PRIMER_SUMS_32(0), PRIMER_SUMS_32(8), PRIMER_SUMS_32(16), PRIMER_SUMS_32(24))

// These two take `a` from registers, where each warp holds its own 16 rows. In a loop, compute `a`
// anew in each iteration: CUDA 13.0's ptxas can overwrite an `a` that is kept from before the loop.

template <Layout kLayoutOfB>
__device__ void wgmma(Sums (&sums)[8], const Fragment& a, Descriptor b, bool adds) {
    PRIMER_HOPPER_ASM(
        "{\n.reg .pred adds;\nsetp.ne.b32 adds, %37, 0;\n"
        "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 "
        "{" PRIMER_NAMES_32 "}, {%32, %33, %34, %35}, %36, adds, 1, 1, %38;\n}"
        : PRIMER_SUMS_32(0)
        : "r"(a.quarters[0]), "r"(a.quarters[1]), "r"(a.quarters[2]), "r"(a.quarters[3]),
          "l"(b.bits), "r"(int{adds}), "n"(int{kLayoutOfB}));
}

template <Layout kLayoutOfB>
__device__ void wgmma(Sums (&sums)[16], const Fragment& a, Descriptor b, bool adds) {
    PRIMER_HOPPER_ASM(
        "{\n.reg .pred adds;\nsetp.ne.b32 adds, %69, 0;\n"
        "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
        "{" PRIMER_NAMES_64 "}, {%64, %65, %66, %67}, %68, adds, 1, 1, %70;\n}"
        : PRIMER_SUMS_32(0), PRIMER_SUMS_32(8)
        : "r"(a.quarters[0]), "r"(a.quarters[1]), "r"(a.quarters[2]), "r"(a.quarters[3]),
          "l"(b.bits), "r"(int{adds}), "n"(int{kLayoutOfB}));
}
// clang-format on

}  // namespace ptx
}  // namespace primer
