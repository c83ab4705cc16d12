// The order in which blocks and warps run: by number, or as PRIMER_SHUFFLE's seed decides.
#pragma once

#include <numeric>
#include <optional>
#include <random>
#include <vector>

namespace primer::emulator {

class Warp;

class BlockOrder {
public:
    // A stride that shares no factor with the count visits every block once, and needs no table.
    BlockOrder(uint64_t blocks, std::optional<uint64_t> seed) : blocks_(blocks) {
        if (!seed) return;
        std::mt19937_64& random = random_.emplace(*seed);
        first_ = random() % blocks;
        stride_ = random() % blocks;
        while (std::gcd(stride_, blocks) != 1) ++stride_;
    }

    uint64_t blockAt(uint64_t turn) const {
        if (!random_) return turn;
        return static_cast<uint64_t>((first_ + __uint128_t{turn} * stride_) % blocks_);
    }

    // Once for each block, in turn. std::shuffle's result for a seed differs between libraries.
    void shuffle(std::vector<Warp*>& warps) {
        for (size_t i = 1; random_ && i < warps.size(); ++i)
            std::swap(warps[i], warps[(*random_)() % (i + 1)]);
    }

private:
    uint64_t blocks_;
    std::optional<std::mt19937_64> random_;
    uint64_t first_ = 0;
    uint64_t stride_ = 1;
};

}  // namespace primer::emulator
