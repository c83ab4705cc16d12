// Numbers the tiles of C, for blocks that each work through several of them.
#pragma once

#include "primer/grid.hpp"
#include "primer/ptx/tma.cuh"

namespace tensor_matmul {

// C is cut into bands of rows, and the numbers run down each column of a band in turn. The tiles in
// progress at one time then form a rough square, so they share rows of A and columns of B in L2.
// Tiles that hang over an edge of C have less work, so they come last, and fill the final wave.
class TileOrder {
public:
    TileOrder(int rows, int columns, int tileRows, int tileColumns)
        : tileRows_(tileRows),
          tileColumns_(tileColumns),
          down_(rows / tileRows),
          across_(columns / tileColumns),
          aboveBottomEdge_(down_ * primer::blocksFor(columns, tileColumns)),
          count_(primer::blocksFor(rows, tileRows) * primer::blocksFor(columns, tileColumns)) {}

    __host__ __device__ unsigned count() const { return count_; }

    __device__ primer::ptx::Corner operator[](unsigned tile) const {
        if (tile >= aboveBottomEdge_) return cornerAt(down_, tile - aboveBottomEdge_);
        if (tile >= down_ * across_) return cornerAt(tile - down_ * across_, across_);

        const unsigned fullHeight = kBandRows / tileRows_;
        const unsigned top = tile / (fullHeight * across_) * fullHeight;
        const unsigned height = down_ - top < fullHeight ? down_ - top : fullHeight;
        const unsigned inBand = tile - top * across_;
        return cornerAt(top + inBand % height, inBand / height);
    }

private:
    static constexpr int kBandRows = 1536;

    __device__ primer::ptx::Corner cornerAt(unsigned down, unsigned across) const {
        return {int(down) * tileRows_, int(across) * tileColumns_};
    }

    int tileRows_;
    int tileColumns_;
    unsigned down_;  // these two count only the tiles that are wholly inside C
    unsigned across_;
    unsigned aboveBottomEdge_;
    unsigned count_;
};

}  // namespace tensor_matmul
