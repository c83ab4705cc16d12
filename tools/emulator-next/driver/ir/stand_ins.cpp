// What -G adds, so that plain gdb can debug device code.
//
// Each of the program's own device functions gets a native stand-in, with the same lines and
// variables. At each line the stand-in waits to be told where to go next. The device function gets
// primer.debug instructions that say so, and debugger/ passes them on.
#include <algorithm>
#include <functional>
#include <utility>

#include "debugger/gpu_thread.hpp"
#include "driver/ir/passes.hpp"
#include "driver/ir/places.hpp"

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

Instruction debugInstruction(const char* kind, uint64_t number,
                             const std::string& address = "null") {
    return Instruction(
        format("call void asm sideeffect \"primer.debug.%s $0, $1;\", \"l,l\"(i64 %lu, ptr %s)",
               kind, number, address.c_str()));
}

class StandIns {
public:
    explicit StandIns(Module& device)
        : device_(device),
          nodes_(device.nodes),
          lastSymbol_(std::hash<std::string>()(device.text()) / 4) {
        for (auto& [number, node] : nodes_) {
            if (startsWith(node, "distinct !DICompileUnit(")) unit_ = number;
            // A constant such as `constexpr int kTile = 16` has a value and no address.
            if (contains(node, "!DIGlobalVariableExpression(") &&
                contains(node, "DW_OP_stack_value"))
                variables_.push_back('!' + std::to_string(number));
            // The stand-ins have none of the device's symbols. Nor can gdb call one, or get its
            // result.
            for (const std::string& name : namesIn(node, '@')) replaceFirst(node, name, "null");
            replaceFirst(node, "!DISubroutineType(types",
                         "!DISubroutineType(cc: DW_CC_nocall, types");
        }
    }

    std::string run() {
        addBuiltInVariables();
        for (const std::string& line : device_.globals) {
            if (line[0] == '@') addGlobal(line);
        }
        for (Function& function : device_.functions) {
            const std::string file = places_.of(function).file;
            if (!file.empty() && !isLibraryFile(file)) addFunction(function);
        }
        leaveOnlyLines();
        return finish();
    }

private:
    struct Global {
        uint64_t symbol;
        std::string address;
        bool isShared;
    };

    // Consecutive instructions of one line and one scope.
    struct Line {
        unsigned location;
        std::string block;
    };

    std::string addNode(const std::string& node) {
        const unsigned number = nodes_.rbegin()->first + 1;
        nodes_[number] = node;
        return '!' + std::to_string(number);
    }

    uint64_t addSymbol(const std::string& name) {
        registrations_ += format("  call void @__primer_debug_register(i64 %lu, ptr %s)\n",
                                 ++lastSymbol_, name.c_str());
        return lastSymbol_;
    }

    std::string describeVariable(const std::string& name, const std::string& type) {
        return addNode(
            format("distinct !DIGlobalVariable(name: \"%s\", scope: !%u, type: %s, isLocal: true, "
                   "isDefinition: true)",
                   name.c_str(), unit_, type.c_str()));
    }

    // gdb finds the variable by way of a pointer, whose name this returns.
    std::string addPointerTo(const std::string& variable, const std::string& firstValue) {
        const std::string name = "@pointer" + std::to_string(variables_.size());
        variables_.push_back(addNode("!DIGlobalVariableExpression(var: " + variable +
                                     ", expr: !DIExpression(DW_OP_deref))"));
        text_ +=
            name + " = internal global ptr " + firstValue + ", !dbg " + variables_.back() + '\n';
        pointers_.push_back("ptr " + name);
        return name;
    }

    void addBuiltInVariables() {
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
        for (const char* name : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
            addPointerTo(
                describeVariable(name, type),
                format("getelementptr ([3 x i32], ptr @__primer_debug_indices, i32 %d)", index++));
        }
    }

    // clang does not describe an extern __shared__ array. IR has its type, but not a sign.
    std::string describeDynamicShared(const std::string& name, const std::string& line) {
        static const std::map<std::string, std::string> kTypes{
            {"i8", "\"char\", size: 8, encoding: DW_ATE_signed_char"},
            {"i16", "\"short\", size: 16, encoding: DW_ATE_signed"},
            {"i32", "\"int\", size: 32, encoding: DW_ATE_signed"},
            {"i64", "\"long\", size: 64, encoding: DW_ATE_signed"},
            {"float", "\"float\", size: 32, encoding: DW_ATE_float"},
            {"double", "\"double\", size: 64, encoding: DW_ATE_float"}};
        const auto element = kTypes.find(between(line, "addrspace(3) global [0 x ", "]"));
        if (element == kTypes.end()) return "";
        return describeVariable(
            demangled(name.substr(1)),
            "!DICompositeType(tag: DW_TAG_array_type, elements: !{!DISubrange(count: -1)}, "
            "baseType: !DIBasicType(name: " +
                element->second + "))");
    }

    void addGlobal(const std::string& line) {
        const std::string name = namesIn(line, '@').front();
        const size_t mark = line.rfind(", !dbg !");
        std::string variable = describeDynamicShared(name, line);
        if (mark != std::string::npos && !contains(line, " = private ")) {
            variable = between(nodes_.at(std::stoul(line.substr(mark + 8))), "var: ", ",");
            if (isLibraryFile(places_.of(std::stoul(variable.substr(1))).file)) return;
        }
        if (variable.empty()) return;
        const std::string space =
            between(line.substr(0, std::min(line.find(" global "), line.find(" constant "))),
                    "addrspace(", ")");
        globals_[name] = {addSymbol(addPointerTo(variable, "null")),
                          space.empty()
                              ? name
                              : "addrspacecast (ptr addrspace(" + space + ") " + name + " to ptr)",
                          space == "3"};
    }

    // A kernel must not mention the shared memory of another, or it would need room for it.
    void announceGlobals(const Function& function, Instructions& announcements) const {
        std::set<std::string> mentioned;
        for (const Instruction& each : function.body) {
            for (const std::string& name : namesIn(each.text(), '@')) mentioned.insert(name);
        }
        for (const auto& [name, global] : globals_) {
            if (mentioned.count(name) > 0 || (function.isKernel && !global.isShared))
                announcements.push_back(debugInstruction("global", global.symbol, global.address));
        }
    }

    // Returns the stand-in's declarations of them. It finds the n-th by way of variables[n].
    static std::string announceLocals(const Function& function, Instructions& announcements) {
        const Definitions definitions(function);
        std::string declarations;
        size_t count = 0;
        for (const Instruction& each : function.body) {
            if (!startsWith(each.opcode, "#dbg_declare")) continue;
            const std::string record = between(each.text(), "(", "\n");
            const Words parts = split(record.substr(0, record.size() - 1), ',');
            const std::string address = valueIn(parts[0]);
            const Instruction* source = definitions.find(address);
            if (source != nullptr && source->opcode != "alloca") continue;
            announcements.push_back(debugInstruction("local", count, address));
            declarations += format(
                "  #dbg_declare(ptr %%variables, %s, !DIExpression(DW_OP_deref, DW_OP_plus_uconst, "
                "%zu, DW_OP_deref%s), %s)\n",
                parts[1].c_str(), 8 * count++,
                contains(parts[2], "DW_OP_deref") ? ", DW_OP_deref" : "", parts[3].c_str());
        }
        return declarations;
    }

    void addFunction(Function& function) {
        const std::string name = "@function" + std::to_string(lastSymbol_);
        Instructions entry;
        announceGlobals(function, entry);
        const std::string declarations = announceLocals(function, entry);

        // Lines are numbered from kFirstLine. Each block leads to its first, or else to other
        // blocks.
        std::vector<Line> lines;
        std::map<std::string, Words> successors;
        std::map<std::string, size_t> firstLines;
        std::string block;
        std::string previous;
        Instructions body;
        for (const Instruction& each : function.body) {
            if (each.opcode == "label") block = each.result, previous = "";
            const unsigned line = places_.of(each.location).line;
            const std::string place =
                line == 0
                    ? ""
                    : std::to_string(line) + between(nodes_.at(each.location), "scope: ", ")");
            if (line != 0 && each.opcode != "phi" && place != std::exchange(previous, place)) {
                if (lines.empty()) {
                    body.insert(body.end(), entry.begin(), entry.end());
                    body.push_back(debugInstruction("enter", addSymbol(name)));
                } else {
                    body.push_back(debugInstruction("line", kFirstLine + lines.size()));
                }
                firstLines.emplace(block, lines.size());
                lines.push_back({each.location, block});
            }
            if (each.opcode == "ret" && !lines.empty())
                body.push_back(debugInstruction("line", kLeaveStandIn));
            if (each.opcode == "br" || each.opcode == "switch")
                successors[block] = namesIn(each.text(), '%');
            body.push_back(each);
        }
        if (lines.empty()) return;
        function.body = std::move(body);

        text_ +=
            "define internal void " + name + "() #0 !dbg !" +
            between(function.header, "!dbg !", " ") +
            " {\n  %variables = alloca ptr\n  %first = load ptr, ptr @__primer_debug_variables\n"
            "  store ptr %first, ptr %variables\n" +
            declarations + format("  br label %%line%zu\n", kFirstLine);
        for (size_t i = 0; i < lines.size(); ++i) {
            std::set<size_t> next;
            std::set<std::string> seen;
            const std::function<void(const std::string&)> follow = [&](const std::string& from) {
                for (const std::string& to : successors[from]) {
                    if (!seen.insert(to).second) continue;
                    firstLines.count(to) > 0 ? void(next.insert(firstLines[to])) : follow(to);
                }
            };
            i + 1 < lines.size() && lines[i + 1].block == lines[i].block ? void(next.insert(i + 1))
                                                                         : follow(lines[i].block);
            addLine(kFirstLine + i, lines[i].location, next);
        }
        text_ += format("leave:\n  ret void, !dbg !%u\n}\n", lines.back().location);
    }

    void addLine(size_t number, unsigned location, const std::set<size_t>& next) {
        std::string cases = format("i64 %lu, label %%leave i64 %lu, label %%stop{N}", kLeaveStandIn,
                                   kStopInStandIn);
        for (const size_t line : next)
            cases += format(" i64 %zu, label %%line%zu", kFirstLine + line, kFirstLine + line);
        text_ +=
            withAll(withAll(withAll(kStandInLine, "{CASES}", cases), "{N}", std::to_string(number)),
                    "{L}", std::to_string(location));
    }

    void leaveOnlyLines() {
        replaceFirst(device_.nodes.at(unit_), "FullDebug", "DebugDirectivesOnly");
        for (Function& function : device_.functions) {
            Instructions& body = function.body;
            const auto isRecord = [](const Instruction& each) { return each.opcode[0] == '#'; };
            body.erase(std::remove_if(body.begin(), body.end(), isRecord), body.end());
        }
    }

    std::string finish() {
        const std::string list = addNode("!{" + app::join(variables_, ", ") + '}');
        std::string& unit = nodes_.at(unit_);
        replaceFirst(unit, ", globals: " + between(unit, ", globals: ", ","), "");
        replaceFirst(unit, ", producer: ", ", globals: " + list + ", producer: ");
        text_ += kStandInDeclarations;
        text_ += "define internal void @register() {\n" + registrations_ + "  ret void\n}\n";
        // The optimiser must not take a pointer that only gdb reads for unused.
        text_ += format("@llvm.used = appending global [%zu x ptr] [", pointers_.size()) +
                 app::join(pointers_, ", ") + "]\n";
        text_ += format("!llvm.dbg.cu = !{!%u}\n", unit_);
        text_ +=
            "!llvm.module.flags = !{" + addNode("!{i32 2, !\"Debug Info Version\", i32 3}") + "}\n";
        for (const auto& [number, node] : nodes_)
            text_ += '!' + std::to_string(number) + " = " + node + '\n';
        return text_;
    }

    static constexpr size_t kFirstLine = kStopInStandIn + 1;

    Module& device_;
    const Places places_{device_};
    std::map<unsigned, std::string> nodes_;
    unsigned unit_ = 0;
    uint64_t lastSymbol_;  // it starts at a hash, so that no other file has the same numbers
    std::map<std::string, Global> globals_;
    Words variables_;
    Words pointers_;
    std::string registrations_;
    std::string text_;
};

}  // namespace

std::string addStandIns(Module& module) {
    return StandIns(module).run();
}

}  // namespace primer::emulator::ir
