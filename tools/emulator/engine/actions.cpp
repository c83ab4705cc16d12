#include "engine/actions.hpp"

namespace primer::emulator {

ptx::Action actionFor(const ptx::Form& form, const ptx::Opcode& opcode) {
    using namespace actions;
    ptrdiff_t row = &form - ptx::allForms().data();
#define FORM(pattern, operands, architecture, cost, flow, ...) \
    if (row-- == 0) return __VA_ARGS__;
#include "ptx/instructions.def"
#undef FORM
    return arithmeticAction(row, opcode);
}

}  // namespace primer::emulator
