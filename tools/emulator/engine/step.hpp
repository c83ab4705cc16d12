// One warp's execution of one instruction: all that an action is given.
#pragma once

#include <cstring>

#include "ptx/program.hpp"

namespace primer::emulator {

class Warp;

// Several lanes of a register, as the CPU's vector instructions take them.
using LaneVector __attribute__((vector_size(32), aligned(4), may_alias)) = uint32_t;

template <size_t bytes>
void copyLanes(void* to, const void* from) {
#pragma GCC unroll 8
    for (size_t i = 0; i < bytes / sizeof(LaneVector); ++i)
        static_cast<LaneVector*>(to)[i] = static_cast<const LaneVector*>(from)[i];
}

// Copies the given lanes of a register, and leaves the others alone.
void blend(uint32_t* to, const uint32_t* from, Lanes lanes);
void blend(uint64_t* to, const uint64_t* from, Lanes lanes);

// The lanes in which a predicate is 1.
Lanes lanesWhere(const uint32_t* predicate);

struct Step {
    const ptx::Instruction* instruction;
    char* registers;
    Lanes lanes;   // the active ones; never none
    bool isWhole;  // whether the others have all exited, so that their values no longer matter
    Warp* warp;

    const ptx::Opcode& opcode() const { return *instruction->opcode; }
    uint32_t options() const { return instruction->action.options; }
    size_t operandCount() const { return instruction->operands.size(); }
    Site site() const { return instruction->site; }

    // An operand's 32 values. T has 8 bytes if the operand's type has, and otherwise 4.
    // A destination may be the same register as a source.
    template <typename T = uint32_t>
    T* values(size_t operand) const {
        return reinterpret_cast<T*>(instruction->operands[operand].in(registers));
    }

    // One lane's value, in a register of either width.
    uint64_t bits(size_t operand, unsigned lane) const {
        return instruction->operands[operand].isWide ? values<uint64_t>(operand)[lane]
                                                     : values(operand)[lane];
    }
    void set(size_t operand, unsigned lane, uint64_t value) const {
        if (instruction->operands[operand].isWide) {
            values<uint64_t>(operand)[lane] = value;
        } else {
            values(operand)[lane] = static_cast<uint32_t>(value);
        }
    }

    // Sets the active lanes of a destination.
    template <typename T>
    void write(size_t operand, const PerLane<T>& results) const {
        static_assert(sizeof(T) == 4 || sizeof(T) == 8);
        using Word = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
        if (isWhole) return copyLanes<sizeof(results)>(values(operand), &results);
        // Only this copy has its address taken, so the results can stay in the CPU's registers.
        alignas(32) PerLane<Word> copy;
        copyLanes<sizeof(results)>(&copy, &results);
        blend(values<Word>(operand), copy.data(), lanes);
    }

    template <typename T>
    void fill(size_t operand, T value) const {
        PerLane<T> results;
#pragma GCC unroll 8
        for (T& each : results) each = value;
        write(operand, results);
    }
};

// The action, compiled for the widest vector instructions that this CPU has.
#ifdef __x86_64__
bool hasAvx2();

template <ptx::Run run>
__attribute__((target("avx2,fma,f16c,bmi2"), flatten)) void runWithAvx2(Step& step) {
    run(step);
}

template <ptx::Run run>
ptx::Run vectorised() {
    return hasAvx2() ? runWithAvx2<run> : run;
}
#else
template <ptx::Run run>
ptx::Run vectorised() {
    return run;
}
#endif

}  // namespace primer::emulator
