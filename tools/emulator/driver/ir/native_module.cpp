#include "driver/ir/native_module.hpp"

namespace primer::emulator::ir {
namespace {

using app::format;

// {N} is the line's number, and {L} its location. The nop keeps a breakpoint out of the loop.
constexpr const char* kStandInLine = R"(line{N}:
  call void asm sideeffect "nop", ""(), !dbg !{L}
  br label %wait{N}, !dbg !{L}
stop{N}:
  call void @llvm.debugtrap(), !dbg !{L}
  br label %wait{N}, !dbg !{L}
call{N}:
  %callee{N} = inttoptr i64 %command{N} to ptr, !dbg !{L}
  call void %callee{N}(), !dbg !{L}
  br label %wait{N}, !dbg !{L}
wait{N}:
  %command{N} = call i64 @__primer_debug_wait(), !dbg !{L}
  switch i64 %command{N}, label %call{N} [ {CASES} ], !dbg !{L}
)";

constexpr const char* kStandInDeclarations = R"(
@__primer_debug_variables = external global ptr
@__primer_debug_indices = external global [4 x [3 x i32]]
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65534, ptr @register, ptr null}]
declare void @__primer_debug_register(i64, ptr)
declare i64 @__primer_debug_wait()
declare void @llvm.debugtrap()
attributes #0 = { noinline optnone uwtable "frame-pointer"="all" }
)";

std::string withAll(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

std::string symbolName(uint64_t symbol) {
    return "@symbol" + std::to_string(symbol);
}

std::string codeOfLine(size_t index, const StandIn::Line& line) {
    std::string cases =
        format("i64 %lu, label %%leave i64 %lu, label %%stop{N}", kLeaveStandIn, kStopInStandIn);
    for (const size_t next : line.successors)
        cases += format(" i64 %lu, label %%line%zu", StandIn::commandFor(next), next);
    const std::string code = withAll(kStandInLine, "{CASES}", cases);
    return withAll(withAll(code, "{N}", std::to_string(index)), "{L}",
                   std::to_string(line.location));
}

}  // namespace

NativeModule::NativeModule(const Module& device)
    : nodes_(device.nodes), lastSymbol_(std::hash<std::string>()(device.text()) / 4) {
    for (auto& [number, node] : nodes_) {
        if (startsWith(node, "distinct !DICompileUnit(")) unit_ = number;
        // A constant such as `constexpr int kTile = 16` has a value and no address.
        if (contains(node, "!DIGlobalVariableExpression(") && contains(node, "DW_OP_stack_value"))
            variables_.push_back('!' + std::to_string(number));
        for (const std::string& name : namesIn(node, '@')) replaceFirst(node, name, "null");
        // This stops gdb from calling a stand-in, and from showing a result that it does not have.
        replaceFirst(node, "!DISubroutineType(types", "!DISubroutineType(cc: DW_CC_nocall, types");
    }
    addBuiltInVariables();
}

// gdb finds the n-th local variable by way of __primer_debug_variables[n].
void NativeModule::addFunction(uint64_t symbol, const StandIn& standIn) {
    registerSymbol(symbol);
    code_ += "define internal void " + symbolName(symbol) + "() #0 !dbg " + standIn.description +
             " {\n"
             "  %variables = alloca ptr\n"
             "  %first = load ptr, ptr @__primer_debug_variables\n"
             "  store ptr %first, ptr %variables\n";
    for (size_t i = 0; i < standIn.locals.size(); ++i) {
        const StandIn::Local& local = standIn.locals[i];
        code_ += format(
            "  #dbg_declare(ptr %%variables, %s, "
            "!DIExpression(DW_OP_deref, DW_OP_plus_uconst, %zu, DW_OP_deref%s), %s)\n",
            local.variable.c_str(), 8 * i, local.isIndirect ? ", DW_OP_deref" : "",
            local.location.c_str());
    }
    code_ += "  br label %line0\n";
    for (size_t i = 0; i < standIn.lines.size(); ++i) code_ += codeOfLine(i, standIn.lines[i]);
    code_ += format("leave:\n  ret void, !dbg !%u\n}\n", standIn.lines.back().location);
}

void NativeModule::addVariable(uint64_t symbol, const std::string& description) {
    registerSymbol(symbol);
    addPointer(symbolName(symbol), description, "null");
}

std::string NativeModule::describe(const std::string& name, const std::string& type) {
    return addNode(
        format("distinct !DIGlobalVariable(name: \"%s\", scope: !%u, type: %s, isLocal: true, "
               "isDefinition: true)",
               name.c_str(), unit_, type.c_str()));
}

std::string NativeModule::finish() {
    const std::string variables = addNode("!{" + app::join(variables_, ", ") + '}');
    const std::string version = addNode("!{i32 2, !\"Debug Info Version\", i32 3}");
    std::string& unit = nodes_.at(unit_);
    replaceFirst(unit, ", globals: " + between(unit, ", globals: ", ","), "");
    replaceFirst(unit, ", producer: ", ", globals: " + variables + ", producer: ");

    code_ += kStandInDeclarations;
    code_ += "define internal void @register() {\n" + registrations_ + "  ret void\n}\n";
    // The optimiser must keep the pointers that only gdb reads.
    code_ += format("@llvm.used = appending global [%zu x ptr] [%s]\n", pointers_.size(),
                    app::join(pointers_, ", ").c_str());
    code_ += format("!llvm.dbg.cu = !{!%u}\n!llvm.module.flags = !{%s}\n", unit_, version.c_str());
    for (const auto& [number, node] : nodes_)
        code_ += '!' + std::to_string(number) + " = " + node + '\n';
    return code_;
}

std::string NativeModule::addNode(const std::string& node) {
    const unsigned number = nodes_.rbegin()->first + 1;
    nodes_[number] = node;
    return '!' + std::to_string(number);
}

// gdb finds a global variable by way of a pointer, because only the engine knows where it is.
void NativeModule::addPointer(const std::string& name, const std::string& description,
                              const std::string& value) {
    variables_.push_back(addNode("!DIGlobalVariableExpression(var: " + description +
                                 ", expr: !DIExpression(DW_OP_deref))"));
    code_ += name + " = internal global ptr " + value + ", !dbg " + variables_.back() + '\n';
    pointers_.push_back("ptr " + name);
}

void NativeModule::addBuiltInVariables() {
    Words members;
    for (const char axis : {'x', 'y', 'z'}) {
        members.push_back(format(
            "!DIDerivedType(tag: DW_TAG_member, name: \"%c\", size: 32, offset: %d, baseType: "
            "!DIBasicType(name: \"unsigned int\", size: 32, encoding: DW_ATE_unsigned))",
            axis, 32 * (axis - 'x')));
    }
    const std::string type =
        addNode("!DICompositeType(tag: DW_TAG_structure_type, size: 96, elements: !{" +
                app::join(members, ", ") + "})");
    int index = 0;
    for (const std::string name : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
        addPointer(
            '@' + name, describe(name, type),
            format("getelementptr ([3 x i32], ptr @__primer_debug_indices, i32 %d)", index++));
    }
}

void NativeModule::registerSymbol(uint64_t symbol) {
    registrations_ += format("  call void @__primer_debug_register(i64 %lu, ptr %s)\n", symbol,
                             symbolName(symbol).c_str());
}

}  // namespace primer::emulator::ir
