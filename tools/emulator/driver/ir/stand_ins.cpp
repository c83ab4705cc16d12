// What -G adds, so that plain gdb can debug device code.
//
// Each of the program's own device functions gets a native stand-in, with the same lines and
// variables. At each line the stand-in waits to be told where to go next. The device function gets
// primer.debug instructions that say so, and debugger/ passes them on.
#include <algorithm>
#include <utility>

#include "driver/ir/native_module.hpp"
#include "driver/ir/passes.hpp"
#include "driver/ir/places.hpp"

namespace primer::emulator::ir {
namespace {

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
