#include "ptx/passes.hpp"

#include <algorithm>
#include <functional>

namespace primer::emulator::ptx {
namespace {

class BlockOrder {
public:
    BlockOrder(std::vector<BasicBlock>& blocks, const Instruction& jump)
        : blocks_(blocks), jump_(jump), depths_(blocks.size()), numbers_(blocks.size()) {}

    // Places the blocks at this depth of nesting. Their edges back to `first` do not count, so any
    // cycle that is left is an inner loop.
    void place(size_t first, unsigned depth) {
        std::vector<std::vector<size_t>> components;
        visit(first, first, depth, components);
        for (auto each = components.rbegin(); each != components.rend(); ++each) {
            if (each->size() == 1) {
                order.push_back(each->front());
                continue;
            }
            for (const size_t block : *each) depths_[block] = depth + 1, numbers_[block] = 0;
            place(each->front(), depth + 1);
            endWithOneBackEdge(*each);
            for (const size_t block : *each) depths_[block] = depth;
        }
    }

    std::vector<size_t> order;

private:
    static constexpr size_t kDone = SIZE_MAX;

    // Tarjan's search for strongly connected components. It finds the last ones first.
    size_t visit(size_t block, size_t first, unsigned depth,
                 std::vector<std::vector<size_t>>& components) {
        stack_.push_back(block);
        const size_t own = numbers_[block] = stack_.size();
        size_t lowest = own;
        std::vector<size_t> successors = blocks_[block].successors;
        std::sort(successors.begin(), successors.end(), std::greater<>());
        for (const size_t next : successors) {
            if (next == first || next >= depths_.size() || depths_[next] != depth) continue;
            lowest = std::min(lowest, numbers_[next] != 0 ? numbers_[next]
                                                          : visit(next, first, depth, components));
        }
        if (lowest == own) {
            components.emplace_back(stack_.begin() + static_cast<ptrdiff_t>(own) - 1, stack_.end());
            stack_.resize(own - 1);
            for (const size_t member : components.back()) numbers_[member] = kDone;
        }
        return lowest;
    }

    // Otherwise the lanes that `continue` would start the next iteration without the others.
    void endWithOneBackEdge(const std::vector<size_t>& loop) {
        const size_t header = loop.front();
        const auto leadsTo = [&](size_t from, size_t to) {
            const std::vector<size_t>& successors = blocks_[from].successors;
            return std::count(successors.begin(), successors.end(), to) > 0;
        };
        const auto isOtherBackEdge = [&](size_t block) {
            return (block != order.back() && leadsTo(block, header)) ||
                   (block != header && leadsTo(order.back(), block));
        };
        if (std::none_of(loop.begin(), loop.end(), isOtherBackEdge)) return;
        for (const size_t block : loop) {
            std::vector<size_t>& successors = blocks_[block].successors;
            std::replace(successors.begin(), successors.end(), header, blocks_.size());
        }
        order.push_back(blocks_.size());
        blocks_.push_back({{jump_}, {header}});
    }

    std::vector<BasicBlock>& blocks_;
    const Instruction& jump_;
    std::vector<unsigned> depths_;
    std::vector<size_t> numbers_;  // 0 until a block is visited
    std::vector<size_t> stack_;
};

// Branches go straight past blocks that only branch again.
void skipEmptyBlocks(std::vector<BasicBlock>& blocks) {
    const auto isEmpty = [&](size_t block) {
        return blocks[block].instructions.size() == 1 && blocks[block].successors.size() == 1;
    };
    for (BasicBlock& block : blocks) {
        for (size_t& next : block.successors) {
            for (int hops = 0; hops < 8 && isEmpty(next); ++hops) next = blocks[next].successors[0];
        }
    }
}

}  // namespace

std::vector<BasicBlock> inReconvergenceOrder(std::vector<BasicBlock> blocks,
                                             const Instruction& jump) {
    skipEmptyBlocks(blocks);
    BlockOrder search(blocks, jump);
    search.place(0, 0);
    std::vector<size_t> positions(blocks.size());
    std::vector<BasicBlock> ordered;
    for (const size_t block : search.order) {
        positions[block] = ordered.size();
        ordered.push_back(std::move(blocks[block]));
    }
    for (BasicBlock& block : ordered) {
        for (size_t& next : block.successors) next = positions[next];
    }
    return ordered;
}

}  // namespace primer::emulator::ptx
