// A function as basic blocks, and the order in which a warp's lanes should take them.
#pragma once

#include <vector>

#include "ptx/program.hpp"

namespace primer::emulator::ptx {

// Its last instruction branches, returns or exits. Each operand is still a virtual register,
// whose `place` is its number.
struct BasicBlock {
    std::vector<Instruction> instructions;
    std::vector<size_t> successors;
};

// The blocks that the first leads to. Each comes before its successors, except that the last block
// of a loop leads back to the first. So lanes that part at a branch, or that leave a loop early,
// wait where the paths join. `jump` is an unconditional branch, for a loop that needs a last block.
std::vector<BasicBlock> inReconvergenceOrder(std::vector<BasicBlock> blocks,
                                             const Instruction& jump);

}  // namespace primer::emulator::ptx
