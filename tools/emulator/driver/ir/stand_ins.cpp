// What -G adds, so that plain gdb can debug device code.
//
// Each of the program's own device functions gets a native stand-in, with the same lines and
// variables. At each line the stand-in waits to be told where to go next. The device function gets
// primer.debug instructions that say so, and debugger/ passes them on.
#include <algorithm>
#include <utility>

#include "debugger/gpu_thread.hpp"
#include "driver/ir/passes.hpp"
#include "driver/ir/places.hpp"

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
attributes #0 = { noinline optnone uwtable "frame-pointer"="all" }
)";

// What the stand-in for one device function needs to know. Strings such as "!12" name nodes.
struct StandIn {
    // Consecutive instructions of one line and one scope.
    struct Line {
        unsigned location;
        std::set<size_t> successors{};
    };

    // The command that sends a waiting stand-in to lines[index].
    static uint64_t commandFor(size_t index) { return kStopInStandIn + 1 + index; }

    std::string description;
    std::vector<Words> locals{};  // the four operands of each #dbg_declare
    std::vector<Line> lines{};
};

std::string codeOfLine(size_t index, const StandIn::Line& line) {
    std::string cases =
        fill("i64 {0}, label %leave i64 {1}, label %stop{2}", kLeaveStandIn, kStopInStandIn, index);
    for (const size_t next : line.successors)
        cases += fill(" i64 {0}, label %line{1}", StandIn::commandFor(next), next);
    return fill(kStandInLine, index, line.location, cases);
}

// The native code that gdb sees in place of a file's device code. It has the device code's debug
// information. See debugger/gpu_thread.hpp for how it runs.
class NativeModule {
public:
    explicit NativeModule(const Module& device)
        : nodes_(device.nodes), lastSymbol_(std::hash<std::string>()(device.text()) / 4) {
        for (auto& [number, node] : nodes_) {
            if (startsWith(node, "distinct !DICompileUnit(")) unit_ = number;
            // A constant such as `constexpr int kTile = 16` has a value and no address.
            if (contains(node, "!DIGlobalVariableExpression(") &&
                contains(node, "DW_OP_stack_value"))
                variables_.push_back('!' + std::to_string(number));
            for (const std::string& name : namesIn(node, '@')) replaceFirst(node, name, "null");
            // This stops gdb from calling a stand-in, and from showing a result that it does not
            // have.
            replaceFirst(node, "!DISubroutineType(types",
                         "!DISubroutineType(cc: DW_CC_nocall, types");
        }
        addBuiltInVariables();
    }

    // The number by which device code names a function or a variable to the debugger.
    uint64_t newSymbol() { return ++lastSymbol_; }

    // gdb finds the n-th local variable by way of __primer_debug_variables[n].
    void addFunction(uint64_t symbol, const StandIn& standIn) {
        registerSymbol(symbol);
        code_ += fill(kStandInEntry, symbol, standIn.description);
        for (size_t i = 0; i < standIn.locals.size(); ++i) {
            const Words& local = standIn.locals[i];
            code_ += fill(
                "  #dbg_declare(ptr %variables, {0}, "
                "!DIExpression(DW_OP_deref, DW_OP_plus_uconst, {1}, DW_OP_deref{2}), {3})\n",
                local[1], 8 * i, contains(local[2], "DW_OP_deref") ? ", DW_OP_deref" : "",
                local[3]);
        }
        code_ += "  br label %line0\n";
        for (size_t i = 0; i < standIn.lines.size(); ++i) code_ += codeOfLine(i, standIn.lines[i]);
        code_ += fill("leave:\n  ret void, !dbg !{0}\n}\n", standIn.lines.back().location);
    }

    void addVariable(uint64_t symbol, const std::string& description) {
        registerSymbol(symbol);
        addPointer(fill("@symbol{0}", symbol), description, "null");
    }

    // Returns a new description of a variable.
    std::string describe(const std::string& name, const std::string& type) {
        return addNode(
            fill("distinct !DIGlobalVariable(name: \"{0}\", scope: !{1}, type: {2}, isLocal: true, "
                 "isDefinition: true)",
                 name, unit_, type));
    }

    std::string finish() {
        const std::string variables = addNode("!{" + app::join(variables_, ", ") + '}');
        const std::string version = addNode("!{i32 2, !\"Debug Info Version\", i32 3}");
        std::string& unit = nodes_.at(unit_);
        replaceFirst(unit, ", globals: " + between(unit, ", globals: ", ","), "");
        replaceFirst(unit, ", producer: ", ", globals: " + variables + ", producer: ");

        code_ += fill(kModuleEnd, registrations_, pointers_.size(), app::join(pointers_, ", "),
                      unit_, version);
        for (const auto& [number, node] : nodes_) code_ += fill("!{0} = {1}\n", number, node);
        return code_;
    }

private:
    std::string addNode(const std::string& node) {
        const unsigned number = nodes_.rbegin()->first + 1;
        nodes_[number] = node;
        return '!' + std::to_string(number);
    }

    // gdb finds a global variable by way of a pointer, because only the engine knows where it is.
    void addPointer(const std::string& name, const std::string& description,
                    const std::string& value) {
        variables_.push_back(addNode("!DIGlobalVariableExpression(var: " + description +
                                     ", expr: !DIExpression(DW_OP_deref))"));
        code_ += name + " = internal global ptr " + value + ", !dbg " + variables_.back() + '\n';
        pointers_.push_back("ptr " + name);
    }

    void addBuiltInVariables() {
        const char* const member =
            "!DIDerivedType(tag: DW_TAG_member, name: \"{0}\", size: 32, offset: {1}, baseType: "
            "!DIBasicType(name: \"unsigned int\", size: 32, encoding: DW_ATE_unsigned))";
        const std::string type = addNode(fill(
            "!DICompositeType(tag: DW_TAG_structure_type, size: 96, elements: !{{0}, {1}, {2}})",
            fill(member, "x", 0), fill(member, "y", 32), fill(member, "z", 64)));
        int index = 0;
        for (const std::string name : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
            addPointer(
                '@' + name, describe(name, type),
                fill("getelementptr ([3 x i32], ptr @__primer_debug_indices, i32 {0})", index++));
        }
    }

    void registerSymbol(uint64_t symbol) {
        registrations_ +=
            fill("  call void @__primer_debug_register(i64 {0}, ptr @symbol{0})\n", symbol);
    }

    std::map<unsigned, std::string> nodes_;
    unsigned unit_ = 0;
    uint64_t lastSymbol_;  // it starts at a hash, so that no other file has the same numbers
    Words variables_;
    Words pointers_;
    std::string registrations_;
    std::string code_;
};

Instruction debugInstruction(const char* kind, uint64_t number,
                             const std::string& address = "null") {
    return Instruction(
        fill(R"(call void asm sideeffect "primer.debug.{0} $0, $1;", "l,l"(i64 {1}, ptr {2}))",
             kind, number, address));
}

// clang does not describe an extern __shared__ array. IR has its type, but not a sign.
std::string typeOfDynamicShared(const std::string& line) {
    static const std::map<std::string, std::pair<const char*, int>> kTypes{
        {"i8", {"char", 8}},   {"i16", {"short", 16}},   {"i32", {"int", 32}},
        {"i64", {"long", 64}}, {"float", {"float", 32}}, {"double", {"double", 64}}};
    const auto element = kTypes.find(between(line, "addrspace(3) global [0 x ", "]"));
    if (element == kTypes.end()) return "";
    const auto [name, bits] = element->second;
    return fill(
        "!DICompositeType(tag: DW_TAG_array_type, elements: !{!DISubrange(count: -1)}, "
        "baseType: !DIBasicType(name: \"{0}\", size: {1}, encoding: DW_ATE_{2}))",
        name, bits, element->first[0] == 'i' ? "signed" : "float");
}

// Works out which line may follow which, from the blocks that hold them.
class LineGraph {
public:
    explicit LineGraph(std::vector<StandIn::Line>& lines) : lines_(lines) {}

    void addLine(unsigned location, const std::string& block) {
        const auto [entry, isFirst] = blocks_.try_emplace(block, lines_.size(), lines_.size());
        if (!isFirst) lines_.back().successors.insert(entry->second.second = lines_.size());
        lines_.push_back({location});
    }

    void addBranch(const std::string& block, const Words& targets) { targets_[block] = targets; }

    void joinBlocks() {
        for (const auto& [block, range] : blocks_) {
            std::set<std::string> seen;
            follow(block, seen, lines_[range.second].successors);
        }
    }

private:
    // A block with no line leads on to other blocks.
    void follow(const std::string& block, std::set<std::string>& seen, std::set<size_t>& found) {
        for (const std::string& target : targets_[block]) {
            if (blocks_.count(target) > 0) {
                found.insert(blocks_[target].first);
            } else if (seen.insert(target).second) {
                follow(target, seen, found);
            }
        }
    }

    std::vector<StandIn::Line>& lines_;
    std::map<std::string, std::pair<size_t, size_t>> blocks_;  // the first and last line of each
    std::map<std::string, Words> targets_;
};

class StandIns {
public:
    explicit StandIns(Module& device) : device_(device) {}

    std::string run() {
        for (const std::string& line : device_.globals) {
            if (line[0] == '@') addGlobal(line);
        }
        for (Function& function : device_.functions) {
            if (places_.isOwn(function)) addFunction(function);
        }
        return native_.finish();
    }

private:
    struct Global {
        Instruction announcement;
        bool isShared;
    };

    // Empty unless the variable is one of the program's own.
    std::string descriptionOf(const std::string& name, const std::string& line) {
        if (const std::string type = typeOfDynamicShared(line); !type.empty())
            return native_.describe(demangled(name.substr(1)), type);
        const std::string expression = between(line, ", !dbg !", ",");
        if (expression.empty() || contains(line, " = private ")) return "";
        const std::string variable =
            between(device_.nodes.at(std::stoul(expression)), "var: !", ",");
        return isProgramsOwn(places_.of(std::stoul(variable)).file) ? '!' + variable : "";
    }

    void addGlobal(const std::string& line) {
        const std::string name = namesIn(line, '@').front();
        const std::string description = descriptionOf(name, line);
        if (description.empty()) return;
        const std::string linkage =
            line.substr(0, std::min(line.find(" global "), line.find(" constant ")));
        const std::string space = between(linkage, "addrspace(", ")");
        const std::string address =
            space.empty() ? name
                          : "addrspacecast (ptr addrspace(" + space + ") " + name + " to ptr)";
        const uint64_t symbol = native_.newSymbol();
        native_.addVariable(symbol, description);
        globals_.emplace(name, Global{debugInstruction("global", symbol, address), space == "3"});
    }

    // A kernel must not mention the shared memory of another, or it would need room for it.
    Instructions announceGlobals(const Function& function) const {
        std::set<std::string> mentioned;
        for (const Instruction& each : function.body) {
            for (const std::string& name : namesIn(each.text(), '@')) mentioned.insert(name);
        }
        Instructions announcements;
        for (const auto& [name, global] : globals_) {
            if (mentioned.count(name) > 0 || (function.isKernel && !global.isShared))
                announcements.push_back(global.announcement);
        }
        return announcements;
    }

    // Reads each #dbg_declare(ptr %i, !variable, !DIExpression(), !location).
    static void announceLocals(const Function& function, Instructions& announcements,
                               StandIn& standIn) {
        const Definitions definitions(function);
        for (const Instruction& each : function.body) {
            if (!startsWith(each.opcode, "#dbg_declare")) continue;
            const std::string record = between(each.text(), "(", "\n");
            const Words parts = split(record.substr(0, record.size() - 1), ',');
            const std::string address = valueIn(parts[0]);
            const Instruction* source = definitions.find(address);
            if (source != nullptr && source->opcode != "alloca") continue;
            announcements.push_back(debugInstruction("local", standIn.locals.size(), address));
            standIn.locals.push_back(parts);
        }
    }

    // Equal for instructions of one line and one scope. Empty for one with no line.
    std::string lineAndScopeOf(const Instruction& instruction) const {
        const unsigned line = places_.of(instruction.location).line;
        if (line == 0 || instruction.opcode == "phi") return "";
        return std::to_string(line) +
               between(device_.nodes.at(instruction.location), "scope: ", ")");
    }

    void addFunction(Function& function) {
        const uint64_t symbol = native_.newSymbol();
        StandIn standIn{between(function.header, "!dbg ", " ")};
        Instructions entry = announceGlobals(function);
        announceLocals(function, entry, standIn);
        entry.push_back(debugInstruction("enter", symbol));

        LineGraph graph(standIn.lines);
        std::string block;
        std::string previous;
        rewrite(function, [&](const Instruction& each, Builder& out) {
            if (each.opcode == "label") {
                block = each.result;
                previous.clear();
            }
            const std::string place = lineAndScopeOf(each);
            if (!place.empty() && place != std::exchange(previous, place)) {
                // The first line comes after the arguments have been stored.
                const size_t index = standIn.lines.size();
                if (index == 0) out.body.insert(out.body.end(), entry.begin(), entry.end());
                if (index > 0)
                    out.body.push_back(debugInstruction("line", StandIn::commandFor(index)));
                graph.addLine(each.location, block);
            }
            if (each.opcode == "ret" && !standIn.lines.empty())
                out.body.push_back(debugInstruction("line", kLeaveStandIn));
            if (isOneOf(each.opcode, {"br", "switch"})) graph.addBranch(block, each.uses());
            return false;
        });
        if (standIn.lines.empty()) return;
        graph.joinBlocks();
        native_.addFunction(symbol, standIn);
    }

    Module& device_;
    const Places places_{device_};
    NativeModule native_{device_};
    std::map<std::string, Global> globals_;
};

}  // namespace

std::string addStandIns(Module& module) {
    std::string native = StandIns(module).run();
    for (auto& [number, node] : module.nodes)
        replaceFirst(node, "emissionKind: FullDebug", "emissionKind: DebugDirectivesOnly");
    for (Function& function : module.functions)
        rewrite(function, [](const Instruction& each, Builder&) { return each.opcode[0] == '#'; });
    return native;
}

}  // namespace primer::emulator::ir
