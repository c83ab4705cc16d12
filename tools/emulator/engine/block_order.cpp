#include "engine/block_order.hpp"

#include <numeric>
#include <utility>

namespace primer::emulator {

// A stride that shares no factor with the count visits every block once, and needs no table.
BlockOrder::BlockOrder(uint64_t blocks, std::optional<uint64_t> seed) : blocks_(blocks) {
    if (!seed) return;
    std::mt19937_64& random = random_.emplace(*seed);
    first_ = random() % blocks;
    stride_ = random() % blocks;
    while (std::gcd(stride_, blocks) != 1) ++stride_;
}

uint64_t BlockOrder::blockAt(uint64_t turn) const {
    return random_ ? static_cast<uint64_t>((first_ + __uint128_t{turn} * stride_) % blocks_) : turn;
}

// Not std::shuffle, whose result for a seed differs between libraries.
void BlockOrder::shuffle(std::vector<Warp*>& warps) {
    if (!random_) return;
    for (size_t i = 1; i < warps.size(); ++i) std::swap(warps[i], warps[(*random_)() % (i + 1)]);
}

}  // namespace primer::emulator
