// Lets the checker see two mistakes with local variables: one that has no value, and an overrun.
#include <algorithm>

#include "driver/ir/passes.hpp"
#include "driver/ir/places.hpp"

namespace primer::emulator::ir {
namespace {

// Such a variable starts with 0xCB in every byte, and four of those are no likely value. Adding 0
// makes the inliner work the size out, so that the variable can still become a register.
constexpr const char* kHelpers = R"(
define internal void @primer_mark_unset(ptr %variable, i64 %size) alwaysinline nounwind {
entry:
  %bytes = add i64 %size, 0
  call void @llvm.memset.p0.i64(ptr %variable, i8 u0xCB, i64 %bytes, i1 false)
  ret void
}
define internal void @primer_require_set(i1 %unset, ptr %name) alwaysinline nounwind {
entry:
  br i1 %unset, label %report, label %done, !nosanitize !{}
report:
  call void @__primer_unset(ptr %name)
  br label %done, !nosanitize !{}
done:
  ret void
})";

std::string sizeOf(const Instruction& variable) {
    return "i64 ptrtoint (ptr getelementptr (" + variable.type() + ", ptr null, i32 1) to i64)";
}

// Empty for the compiler's own variables. LLVM adds ".i" when it inlines, and a number to a name
// that is taken.
std::string sourceNameOf(const Instruction& variable, const Definitions& definitions) {
    const std::string result = unquoted(variable.result);
    std::string name = result.substr(1, result.find('.') - 1);
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    if (variable.operands.size() > 2 ||
        isOneOf(stem, {"", "tmp", "ref", "agg", "retval", "coerce", "cleanup"}))
        return "";
    const Instruction* namesake = definitions.find('%' + stem);
    return namesake != nullptr && namesake->opcode == "alloca" ? stem : name;
}

// Copying a value that was never set is harmless, and correct programs do it.
bool needsItsOperands(const Instruction& user) {
    const std::string callee = demangled(user.callee().erase(0, 1));
    return isOneOf(user.opcode,
                   {"fadd", "fsub", "fmul", "fdiv", "fcmp", "fpext", "add", "sub", "mul", "sdiv",
                    "udiv", "srem", "urem", "or", "xor", "icmp", "sitofp", "uitofp"}) ||
           contains(callee, ".with.overflow.") ||
           isOneOf(callee.substr(0, callee.find('(')),
                   {"min", "max", "fmin", "fmax", "fminf", "fmaxf", "fma", "fmaf"});
}

// The loads that are their variable's first mention, and whose value is needed.
std::set<const Instruction*> suspectLoads(const Function& function,
                                          const Definitions& definitions) {
    std::set<std::string> mentioned;
    std::set<const Instruction*> firstLoads;
    std::set<const Instruction*> suspects;
    for (const Instruction& user : function.body) {
        if (user.opcode == "getelementptr" || user.opcode[0] == '#') continue;
        for (const std::string& value : user.uses()) {
            const Instruction* source = definitions.find(definitions.baseOf(value));
            if (source == nullptr) continue;
            if (firstLoads.count(source) > 0 && needsItsOperands(user)) suspects.insert(source);
            if (source->opcode == "alloca" && mentioned.insert(source->result).second &&
                user.opcode == "load" && isOneOf(user.type(), {"i32", "i64", "float", "double"}))
                firstLoads.insert(&user);
        }
    }
    return suspects;
}

void watchUnset(Module& module, Function& function) {
    const Definitions definitions(function);
    std::map<const Instruction*, std::string> names;  // of the suspects, and of their variables
    for (const Instruction* load : suspectLoads(function, definitions)) {
        const Instruction* variable = definitions.find(definitions.baseOf(load->address()));
        const std::string name = sourceNameOf(*variable, definitions);
        if (!name.empty()) names[load] = names[variable] = name;
    }
    rewrite(function, [&](const Instruction& each, Builder& out) {
        if (names.count(&each) == 0) return false;
        out.body.push_back(each);
        if (each.opcode == "alloca") {
            out.emit("call void @primer_mark_unset(ptr {0}, {1})", each.result, sizeOf(each));
            return true;
        }
        const size_t width = isOneOf(each.type(), {"i64", "double"}) ? 64 : 32;
        const std::string bits =
            out.add("bitcast {0} {1} to i{2}", each.type(), each.result, width);
        const std::string unset =
            out.add("icmp eq i{0} {1}, u0xCBCBCBCB{2}", width, bits, width == 64 ? "CBCBCBCB" : "");
        out.emit("call void @primer_require_set(i1 {0}, ptr {1})", unset,
                 module.addString(names[&each]));
        return true;
    });
}

}  // namespace

void watchUnsetLocals(Module& module) {
    const Places places(module);
    for (Function& function : module.functions) {
        if (places.isOwn(function)) watchUnset(module, function);
    }
    module.declare("declare void @__primer_unset(ptr) nounwind");
    for (const Function& helper : Module(kHelpers).functions) module.functions.push_back(helper);
}

void watchLocalArrays(Module& module) {
    module.declare("declare ptr @__primer_local(ptr, i64, ptr) nounwind");
    for (Function& function : module.functions) {
        const Definitions definitions(function);
        rewrite(function, [&](const Instruction& each, Builder& out) {
            // With these, two variables could share their memory.
            if (startsWith(each.callee(), "@llvm.lifetime.")) return true;
            if (each.opcode != "alloca" || !contains("[%", each.type().substr(0, 1))) return false;
            const std::string name = sourceNameOf(each, definitions);
            if (name.empty()) return false;
            const std::string memory = out.add("alloca {0}", app::join(each.operands, ", "));
            out.emit("{0} = call ptr @__primer_local(ptr {1}, {2}, ptr {3})", each.result, memory,
                     sizeOf(each), module.addString(name));
            return true;
        });
    }
}

// Before LLVM 21, ThreadSanitizer asks whether an element's address escapes, and not the array's.
// It cannot see through a `freeze`.
void watchHostArrays(Module& module) {
    const Places places(module);
    for (Function& function : module.functions) {
        if (!places.isOwn(function)) continue;
        const Definitions definitions(function);
        rewrite(function, [&](const Instruction& each, Builder& out) {
            if (each.opcode != "load" || definitions.baseOf(each.address()) == each.address() ||
                !definitions.isLocal(each.address()))
                return false;
            Instruction load = each;
            load.operands[1] = "ptr " + out.add("freeze ptr {0}", each.address());
            out.body.push_back(load);
            return true;
        });
    }
}

}  // namespace primer::emulator::ir
