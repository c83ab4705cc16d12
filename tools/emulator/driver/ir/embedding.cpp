#include <optional>

#include "driver/ir/passes.hpp"
#include "ptx/parser.hpp"

namespace primer::emulator::ir {
namespace {

// With -rdc, clang calls a function that nvcc's device linker would write. This is its body.
constexpr const char* kRegisterLinked = R"((ptr %registerAll, ptr %code, ptr %id, ptr %done) {
  %handle = call ptr @__cudaRegisterFatBinary(ptr %code)
  call void %registerAll(ptr %handle)
  call void @__cudaRegisterFatBinaryEnd(ptr %handle)
  ret void
})";

// Under nvcc, host code that reads a const variable of the device gets its first value.
void giveConstVariablesTheirValues(Module& host, const std::string& text) {
    std::optional<ptx::Module> device;
    for (std::string& line : host.globals) {
        const size_t type = line.find(" constant ");
        const size_t end = line.find(" undef, align");
        if (type == std::string::npos || end == std::string::npos) continue;
        if (!device) device = ptx::parse(text.substr(0, text.find('\0')));
        const auto found = device->variables.find(line.substr(1, line.find(' ') - 1));
        if (found == device->variables.end()) continue;
        std::string value = found->second.firstValue;
        value.resize(found->second.bytes);
        line.replace(type, line.find(',', end) - type,
                     fill(" constant [{0} x i8] c{1}", value.size(), ir::quoted(value)));
    }
}

}  // namespace

void embedPtx(Module& module, const std::string& ptx) {
    giveConstVariablesTheirValues(module, ptx);
    bool isRelocatable = false;
    bool usesOpenMp = false;
    for (std::string& line : module.globals) {
        usesOpenMp = usesOpenMp || contains(line, " @__kmpc_");
        if (contains(line, "section \".nv_fatbin\"") ||
            contains(line, "section \"__nv_relfatbin\"")) {
            line = namesIn(line, '@').front() + stringConstant(ptx);
        } else if (startsWith(line, "@llvm.global_ctors ")) {
            // The constructor of a global variable may launch a kernel.
            replaceFirst(line, "65535, ptr @__cuda_module_ctor", "65534, ptr @__cuda_module_ctor");
        } else if (startsWith(line, "@__fatbinwrap")) {
            line.clear();
        } else if (startsWith(line, "declare ") && contains(line, "@__cudaRegisterLinkedBinary")) {
            line = "define internal void " + namesIn(line, '@').front() + kRegisterLinked;
            isRelocatable = true;
        }
    }
    // The linker must keep libgomp, though only the emulator's library will call it.
    if (usesOpenMp) module.globals.emplace_back("module asm \".globl GOMP_parallel\"");
    if (!isRelocatable) return;
    module.declare("declare ptr @__cudaRegisterFatBinary(ptr)");
    module.declare("declare void @__cudaRegisterFatBinaryEnd(ptr)");
}

}  // namespace primer::emulator::ir
