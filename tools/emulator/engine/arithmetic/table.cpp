#include "engine/actions.hpp"
#include "engine/arithmetic/actions.hpp"

namespace primer::emulator {

ptx::Action arithmeticAction(ptrdiff_t row, const ptx::Opcode& opcode) {
    const auto options = scalar::bitCast<uint32_t>(scalar::Modifiers::of(opcode));
#define FORM(pattern, operands, architecture, cost, flow, ...) \
    if (row-- == 0) return {__VA_ARGS__, options};
#include "ptx/arithmetic.def"
#include "ptx/tensor_cores.def"
#undef FORM
    return {};
}

}  // namespace primer::emulator
