#include "driver/ir/native_module.hpp"

namespace primer::emulator::ir {
namespace {

// {0} is the line's number, {1} its location, and {2} the commands that it takes. The nop keeps a
// breakpoint out of the loop.
constexpr const char* kStandInLine = R"(line{0}:
  call void asm sideeffect "nop", ""(), !dbg !{1}
  br label %wait{0}, !dbg !{1}
stop{0}:
  call void @llvm.debugtrap(), !dbg !{1}
  br label %wait{0}, !dbg !{1}
call{0}:
  %callee{0} = inttoptr i64 %command{0} to ptr, !dbg !{1}
  call void %callee{0}(), !dbg !{1}
  br label %wait{0}, !dbg !{1}
wait{0}:
  %command{0} = call i64 @__primer_debug_wait(), !dbg !{1}
  switch i64 %command{0}, label %call{0} [ {2} ], !dbg !{1}
)";

constexpr const char* kStandInEntry = R"(define internal void @symbol{0}() #0 !dbg {1} {
  %variables = alloca ptr
  %first = load ptr, ptr @__primer_debug_variables
  store ptr %first, ptr %variables
)";

// llvm.used makes the optimiser keep the pointers that only gdb reads.
constexpr const char* kModuleEnd = R"(
define internal void @register() {
{0}  ret void
}
@llvm.used = appending global [{1} x ptr] [{2}]
!llvm.dbg.cu = !{!{3}}
!llvm.module.flags = !{{4}}
@__primer_debug_variables = external global ptr
@__primer_debug_indices = external global [4 x [3 x i32]]
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65534, ptr @register, ptr null}]
declare void @__primer_debug_register(i64, ptr)
declare i64 @__primer_debug_wait()
declare void @llvm.debugtrap()
attributes #0 = { noinline optnone uwtable "frame-pointer"="all" }
)";

std::string codeOfLine(size_t index, const StandIn::Line& line) {
    std::string cases =
        fill("i64 {0}, label %leave i64 {1}, label %stop{2}", kLeaveStandIn, kStopInStandIn, index);
    for (const size_t next : line.successors)
        cases += fill(" i64 {0}, label %line{1}", StandIn::commandFor(next), next);
    return fill(kStandInLine, index, line.location, cases);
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
    code_ += fill(kStandInEntry, symbol, standIn.description);
    for (size_t i = 0; i < standIn.locals.size(); ++i) {
        const Words& local = standIn.locals[i];
        code_ += fill(
            "  #dbg_declare(ptr %variables, {0}, "
            "!DIExpression(DW_OP_deref, DW_OP_plus_uconst, {1}, DW_OP_deref{2}), {3})\n",
            local[1], 8 * i, contains(local[2], "DW_OP_deref") ? ", DW_OP_deref" : "", local[3]);
    }
    code_ += "  br label %line0\n";
    for (size_t i = 0; i < standIn.lines.size(); ++i) code_ += codeOfLine(i, standIn.lines[i]);
    code_ += fill("leave:\n  ret void, !dbg !{0}\n}\n", standIn.lines.back().location);
}

void NativeModule::addVariable(uint64_t symbol, const std::string& description) {
    registerSymbol(symbol);
    addPointer(fill("@symbol{0}", symbol), description, "null");
}

std::string NativeModule::describe(const std::string& name, const std::string& type) {
    return addNode(
        fill("distinct !DIGlobalVariable(name: \"{0}\", scope: !{1}, type: {2}, isLocal: true, "
             "isDefinition: true)",
             name, unit_, type));
}

std::string NativeModule::finish() {
    const std::string variables = addNode("!{" + app::join(variables_, ", ") + '}');
    const std::string version = addNode("!{i32 2, !\"Debug Info Version\", i32 3}");
    std::string& unit = nodes_.at(unit_);
    replaceFirst(unit, ", globals: " + between(unit, ", globals: ", ","), "");
    replaceFirst(unit, ", producer: ", ", globals: " + variables + ", producer: ");

    code_ += fill(kModuleEnd, registrations_, pointers_.size(), app::join(pointers_, ", "), unit_,
                  version);
    for (const auto& [number, node] : nodes_) code_ += fill("!{0} = {1}\n", number, node);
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
    const char* const member =
        "!DIDerivedType(tag: DW_TAG_member, name: \"{0}\", size: 32, offset: {1}, baseType: "
        "!DIBasicType(name: \"unsigned int\", size: 32, encoding: DW_ATE_unsigned))";
    const std::string type = addNode(
        fill("!DICompositeType(tag: DW_TAG_structure_type, size: 96, elements: !{{0}, {1}, {2}})",
             fill(member, "x", 0), fill(member, "y", 32), fill(member, "z", 64)));
    int index = 0;
    for (const std::string name : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
        addPointer(
            '@' + name, describe(name, type),
            fill("getelementptr ([3 x i32], ptr @__primer_debug_indices, i32 {0})", index++));
    }
}

void NativeModule::registerSymbol(uint64_t symbol) {
    registrations_ +=
        fill("  call void @__primer_debug_register(i64 {0}, ptr @symbol{0})\n", symbol);
}

}  // namespace primer::emulator::ir
