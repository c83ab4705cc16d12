// C++ leaves these undefined, so LLVM may do anything with them. A GPU has one answer.
#include "driver/ir/passes.hpp"

namespace primer::emulator::ir {
namespace {

// A GPU shifts every bit out, where a CPU takes the count modulo the width.
bool defineShift(const Instruction& shift, Function& function, Instructions& body) {
    if (!isOneOf(shift.opcode, {"shl", "lshr", "ashr"}) || !isOneOf(shift.type(), {"i32", "i64"}))
        return false;
    const std::string type = shift.type() + ' ';
    const std::string value = type + shift.value(0);
    const std::string count = shift.value(1);
    const unsigned long most = shift.type() == "i32" ? 31 : 63;
    if (count[0] != '%' && std::strtoul(count.c_str(), nullptr, 10) <= most) return false;

    const auto add = [&](const std::string& text) {
        return function.append(body, text, shift.location);
    };
    const std::string last = ", " + std::to_string(most);
    const std::string fits = add("icmp ule " + type + count + last);
    const std::string shifted = add(shift.opcode + ' ' + value + ", " + count);
    const std::string emptied = shift.opcode == "ashr" ? add("ashr " + value + last) : "0";
    body.emplace_back(
        shift.result + " = select i1 " + fits + ", " + type + shifted + ", " + type + emptied,
        shift.location);
    return true;
}

// For a char or a short, nvcc converts to 32 bits and keeps the low ones.
bool defineConversion(const Instruction& call, bool flushesToZero, Function& function,
                      Instructions& body) {
    const Words name = split(call.callee(), '.');  // @llvm.fptosi.sat.i32.f32
    if (name.size() != 5 || !isOneOf(name[1], {"fptosi", "fptoui"}) ||
        !isOneOf(name[3], {"i8", "i16", "i32", "i64"}) || !isOneOf(name[4], {"f32", "f64"}))
        return false;
    const int bits = name[3] == "i64" ? 64 : 32;
    const bool isFloat = name[4] == "f32";
    const std::string wide = function.append(
        body,
        app::format(
            R"(call i%d asm "cvt.rzi%s.%c%d.%s $0, $1;", "=%c,%c"(%s) nounwind memory(none))", bits,
            isFloat && flushesToZero ? ".ftz" : "", name[1] == "fptosi" ? 's' : 'u', bits,
            name[4].c_str(), bits == 64 ? 'l' : 'r', isFloat ? 'f' : 'd',
            call.arguments().front().c_str()),
        call.location);
    body.emplace_back(app::format("%s = %s i%d %s to %s", call.result.c_str(),
                                  isOneOf(name[3], {"i8", "i16"}) ? "trunc" : "bitcast", bits,
                                  wide.c_str(), name[3].c_str()),
                      call.location);
    return true;
}

}  // namespace

void defineEdgeCases(Module& module, bool flushesToZero) {
    for (Function& function : module.functions) {
        Instructions body;
        for (const Instruction& instruction : function.body) {
            if (!defineShift(instruction, function, body) &&
                !defineConversion(instruction, flushesToZero, function, body))
                body.push_back(instruction);
        }
        function.body = std::move(body);
    }
}

}  // namespace primer::emulator::ir
