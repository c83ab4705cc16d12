// What the decoder does to a function's basic blocks, in this order.
#pragma once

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

// Much of what a thread works out, such as its arguments, is the same for the whole launch. This
// moves those instructions to the launch's prologue, and makes constants of their results.
void hoistUniformValues(std::vector<BasicBlock>& blocks, size_t registerCount, Program& program);

// Lets a load or a store add the start of its array itself, which saves an addition in each lane.
void foldArrayStarts(std::vector<BasicBlock>& blocks, size_t registerCount);

// PTX uses a new register for nearly every value. Sharing them keeps a warp in the CPU's cache.
// Turns each of the `count` virtual registers into an offset, and returns the bytes that they take.
size_t allocateRegisters(std::vector<BasicBlock>& blocks, size_t count);

}  // namespace primer::emulator::ptx
