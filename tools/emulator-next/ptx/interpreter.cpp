// Runs an asm statement in the thread that has reached it.
#include <cmath>
#include <unordered_map>

#include "emulator/async_copies.h"
#include "emulator/inline_ptx.h"
#include "emulator/intrinsics.h"
#include "model/fault.hpp"
#include "ptx/actions.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator::ptx {
namespace {

__uint128_t product(Wide a, Wide b) {
    return static_cast<__uint128_t>(a) * static_cast<__uint128_t>(b);
}

unsigned shiftOf(Wide amount) {
    return std::min(static_cast<unsigned>(amount), 64U);
}

__uint128_t ones(Wide count) {
    return (__uint128_t{1} << shiftOf(count & 0xff)) - 1;
}

// The top bit of a selector asks for the byte's sign in place of the byte.
unsigned permuteBytes(unsigned low, unsigned high, unsigned selectors) {
    unsigned result = __byte_perm(low, high, selectors);
    for (int i = 0; i < 4; ++i) {
        const unsigned byte = 0xffU << 8 * i;
        if ((selectors >> 4 * i & 8) != 0)
            result = (result >> 8 * i & 0x80) != 0 ? result | byte : result & ~byte;
    }
    return result;
}

unsigned lookUpBits(unsigned a, unsigned b, unsigned c, Word table) {
    unsigned result = 0;
    for (int row = 0; row < 8; ++row) {
        if ((table >> row & 1) != 0)
            result |=
                ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    }
    return result;
}

#define UNUSED [[maybe_unused]]
#define ACTION(required, optional, types, operands, ...) \
    [](UNUSED const Execution& x) { __VA_ARGS__; },
#define INTEGER(required, optional, types, operands, ...)                       \
    [](const Execution& x) {                                                    \
        UNUSED const Wide a = x.integer(1), b = x.integer(2), c = x.integer(3); \
        x.set(static_cast<Word>(__VA_ARGS__));                                  \
    },
#define REAL(required, optional, types, operands, ...)                                      \
    [](const Execution& x) {                                                                \
        x.setReal([&](double a, UNUSED double b, UNUSED double c) { return __VA_ARGS__; }); \
    },
constexpr void (*kEffects[])(const Execution&) = {
#include "ptx/instructions.def"
};
#undef REAL
#undef INTEGER
#undef ACTION
#undef UNUSED

// A literal's address identifies it. Each core has its own copy, so none needs a lock.
const Program& programOf(const char* text, size_t operands) {
    const Unwatched unwatched;
    static thread_local std::unordered_map<const char*, std::unordered_map<size_t, Program>> parsed;
    const auto [entry, isNew] = parsed[text].try_emplace(operands);
    if (isNew) entry->second = parse(text, operands);
    return entry->second;
}

}  // namespace

void interpret(const char* text, Word* operands, size_t count) {
    Origin origin = PRIMER_ORIGIN("inline PTX");
    requireKernel(origin);
    const Program& program = programOf(text, count);
    Word registers[kMaxRegisters];
    std::fill(std::copy_n(operands, count, registers), registers + program.registers, 0);
    for (const Instruction& instruction : program.instructions) {
        origin.function = instruction.name.c_str();
        const Execution execution(instruction, registers, origin);
        if (!execution.isSkipped()) kEffects[instruction.row](execution);
    }
    std::copy_n(registers, count, operands);
}

}  // namespace primer::emulator::ptx
