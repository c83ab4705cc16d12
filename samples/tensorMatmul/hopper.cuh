// The steps that the Hopper variants are made of.
#pragma once

#include "primer/ptx/ring.cuh"
#include "primer/ptx/tma.cuh"
#include "primer/ptx/wgmma.cuh"
#include "slice.cuh"

namespace tensor_matmul {

// Two warpgroups multiply. Each takes 64 rows of the tile, so each warp takes 16.
constexpr int kConsumers = 2 * ptx::kWarpgroup;
constexpr int kConsumerWarps = kConsumers / 32;

inline __device__ bool isConsumer() {
    return ptx::warpgroupIndex() < 2;
}

// What TMA needs to know about A and B.
struct Inputs {
    CUtensorMap a;
    CUtensorMap b;
};

inline Inputs describeInputs(const Product& p) {
    return {ptx::makeTensorMap(p.a, kTileRows), ptx::makeTensorMap(p.b, kSliceDepth)};
}

// One thread asks TMA for slice n of the tile of C whose corner is `tile`.
template <int kColumns>
__device__ void startLoading(Slice<kColumns>& slice, const Inputs& inputs, ptx::Corner tile, int n,
                             ptx::Barrier& filled) {
    const int start = n * kSliceDepth;
    ptx::loadBox(&slice.a, inputs.a, {tile.row, start}, filled);
    for (int i = 0; i < slice.b.kPanels; ++i)
        ptx::loadBox(slice.b.panels[i], inputs.b, {start, tile.column + i * ptx::kPanel}, filled);
}

// A warpgroup starts to multiply its rows of a slice. The first slice overwrites the sums, so they
// need not be set to zero.
template <int kColumns>
__device__ void startMultiplying(ptx::Sums (&sums)[kColumns / 8], const Slice<kColumns>& slice,
                                 bool isFirst) {
    const unsigned top = ptx::warpgroupIndex() * 64;
    ptx::beginProducts();
#pragma unroll
    for (int k = 0; k < kSliceDepth; k += 16) {
        ptx::wgmma<ptx::kPlain>(sums, ptx::describe(slice.a, top, k), ptx::describe(slice.b, k, 0),
                                !isFirst || k > 0);
    }
    ptx::commitProducts();
}

// A warpgroup multiplies all the slices of one tile as they arrive in the ring. `turn` counts the
// slices that have passed through the ring.
template <int kCount, typename Ring>
__device__ void consumeTile(ptx::Sums (&sums)[kCount], Ring& ring, unsigned& turn, int slices) {
    for (int n = 0; n < slices; ++n, ++turn) {
        startMultiplying(sums, ring.waitUntilFilled(turn), n == 0);
        // Wait for the slice before this one, so that the tensor cores always have work queued.
        ptx::waitForProducts<1>();
        if (n > 0) ring.release(turn - 1);
    }
    ptx::waitForProducts<0>();
    ring.release(turn - 1);
    ptx::markAsWritten(sums);
}

}  // namespace tensor_matmul
