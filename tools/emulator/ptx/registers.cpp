#include "ptx/passes.hpp"

#include <algorithm>
#include <functional>
#include <queue>

namespace primer::emulator::ptx {
namespace {

// The instructions, counted through all blocks, between which a register's value matters.
struct LiveRange {
    size_t first = SIZE_MAX;
    size_t last = 0;
    bool isWide = false;
    std::vector<size_t> writers;  // blocks, in order
    std::vector<size_t> needers;  // blocks that read it before they write it
    size_t offset = 0;

    void cover(size_t position) {
        first = std::min(first, position);
        last = std::max(last, position);
    }
};

std::vector<LiveRange> liveRanges(const std::vector<BasicBlock>& blocks, size_t count) {
    std::vector<LiveRange> ranges(count);
    std::vector<size_t> starts{0};
    std::vector<std::vector<size_t>> predecessors(blocks.size());
    for (size_t block = 0, position = 0; block < blocks.size(); ++block) {
        for (const Instruction& instruction : blocks[block].instructions) {
            // Backwards, because sources are read before destinations are written.
            for (size_t i = instruction.operands.size(); i-- > 0;) {
                if (!instruction.operands[i].isRegister()) continue;
                LiveRange& range = ranges[instruction.operands[i].place];
                range.cover(position);
                range.isWide = instruction.operands[i].isWide;
                if (range.writers.empty() || range.writers.back() != block)
                    (i < instruction.destinations ? range.writers : range.needers).push_back(block);
            }
            ++position;
        }
        starts.push_back(position);
        for (const size_t next : blocks[block].successors) predecessors[next].push_back(block);
    }

    std::vector<const LiveRange*> visitedFor(blocks.size());
    for (LiveRange& range : ranges) {
        while (!range.needers.empty()) {
            const size_t block = range.needers.back();
            range.needers.pop_back();
            if (visitedFor[block] == &range) continue;
            visitedFor[block] = &range;
            range.cover(starts[block]);
            for (const size_t earlier : predecessors[block]) {
                range.cover(starts[earlier + 1] - 1);
                if (!std::binary_search(range.writers.begin(), range.writers.end(), earlier))
                    range.needers.push_back(earlier);
            }
        }
    }
    return ranges;
}

}  // namespace

// A linear scan. The two widths never share bytes, since those would belong to different lanes.
size_t allocateRegisters(std::vector<BasicBlock>& blocks, size_t count) {
    std::vector<LiveRange> ranges = liveRanges(blocks, count);
    std::vector<std::pair<size_t, size_t>> byStart;
    for (size_t number = 0; number < count; ++number) {
        if (ranges[number].first != SIZE_MAX) byStart.emplace_back(ranges[number].first, number);
    }
    std::sort(byStart.begin(), byStart.end());

    using Entry = std::pair<size_t, size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> byEnd;
    std::array<std::vector<size_t>, 2> freeOffsets;
    size_t bytes = 0;
    for (const auto& [start, number] : byStart) {
        for (; !byEnd.empty() && byEnd.top().first < start; byEnd.pop()) {
            const LiveRange& ended = ranges[byEnd.top().second];
            freeOffsets[ended.isWide].push_back(ended.offset);
        }
        LiveRange& range = ranges[number];
        std::vector<size_t>& free = freeOffsets[range.isWide];
        if (free.empty()) {
            free.push_back(bytes);
            bytes += range.isWide ? sizeof(PerLane<uint64_t>) : sizeof(PerLane<uint32_t>);
        }
        range.offset = free.back();
        free.pop_back();
        byEnd.emplace(range.last, number);
    }

    for (BasicBlock& block : blocks) {
        for (Instruction& instruction : block.instructions) {
            for (Operand& operand : instruction.operands) {
                if (operand.isRegister()) operand.place = ranges[operand.place].offset;
            }
        }
    }
    return bytes;
}

}  // namespace primer::emulator::ptx
