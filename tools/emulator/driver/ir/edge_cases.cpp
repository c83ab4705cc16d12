// C++ leaves these undefined, so LLVM may do anything with them. A GPU has one answer.
#include "driver/ir/passes.hpp"

namespace primer::emulator::ir {
namespace {

// A GPU shifts every bit out, where a CPU takes the count modulo the width.
bool defineShift(const Instruction& shift, Builder& out) {
    if (!isOneOf(shift.opcode, {"shl", "lshr", "ashr"}) || !isOneOf(shift.type(), {"i32", "i64"}))
        return false;
    const std::string type = shift.type();
    const std::string count = shift.value(1);
    const unsigned long most = type == "i32" ? 31 : 63;
    if (count[0] != '%' && std::strtoul(count.c_str(), nullptr, 10) <= most) return false;

    const std::string operation = fill("{0} {1} {2}", shift.opcode, type, shift.value(0));
    const std::string fits = out.add("icmp ule {0} {1}, {2}", type, count, most);
    const std::string shifted = out.add("{0}, {1}", operation, count);
    const std::string emptied = shift.opcode == "ashr" ? out.add("{0}, {1}", operation, most) : "0";
    out.emit("{0} = select i1 {1}, {2} {3}, {2} {4}", shift.result, fits, type, shifted, emptied);
    return true;
}

// For a char or a short, nvcc converts to 32 bits and keeps the low ones.
bool defineConversion(const Instruction& call, bool flushesToZero, Builder& out) {
    const Words name = split(call.callee(), '.');  // @llvm.fptosi.sat.i32.f32
    if (name.size() != 5 || !isOneOf(name[1], {"fptosi", "fptoui"}) ||
        !isOneOf(name[3], {"i8", "i16", "i32", "i64"}) || !isOneOf(name[4], {"f32", "f64"}))
        return false;
    const int bits = name[3] == "i64" ? 64 : 32;
    const bool isFloat = name[4] == "f32";
    const std::string wide = out.add(
        R"(call i{0} asm "cvt.rzi{1}.{2}{0}.{3} $0, $1;", "={4},{5}"({6}) nounwind memory(none))",
        bits, isFloat && flushesToZero ? ".ftz" : "", name[1] == "fptosi" ? "s" : "u", name[4],
        bits == 64 ? "l" : "r", isFloat ? "f" : "d", call.arguments().front());
    out.emit("{0} = {1} i{2} {3} to {4}", call.result,
             isOneOf(name[3], {"i8", "i16"}) ? "trunc" : "bitcast", bits, wide, name[3]);
    return true;
}

}  // namespace

void defineEdgeCases(Module& module, bool flushesToZero) {
    for (Function& function : module.functions) {
        rewrite(function, [&](const Instruction& each, Builder& out) {
            return defineShift(each, out) || defineConversion(each, flushesToZero, out);
        });
    }
}

}  // namespace primer::emulator::ir
