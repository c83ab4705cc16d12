// The order in which blocks and warps run: by number, or as PRIMER_SHUFFLE's seed decides.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

namespace primer::emulator {

class Warp;

class BlockOrder {
public:
    BlockOrder(uint64_t blocks, std::optional<uint64_t> seed);

    uint64_t blockAt(uint64_t turn) const;

    // Call once for each block, in turn.
    void shuffle(std::vector<Warp*>& warps);

private:
    uint64_t blocks_;
    std::optional<std::mt19937_64> random_;
    uint64_t first_ = 0;
    uint64_t stride_ = 1;
};

}  // namespace primer::emulator
