#include "driver/ir/module.hpp"

#include <algorithm>
#include <cctype>

namespace primer::emulator::ir {
namespace {

// For the names of new values. The two sides are edited on two threads.
thread_local size_t freshNumber = 0;

void readBodyLine(Function& function, const std::string& line, std::string& pending) {
    // A switch, an invoke and a landingpad take several lines.
    if ((startsWith(line, "   ") && !startsWith(line, "    #dbg_")) || startsWith(line, "  ]")) {
        pending += line;
        return;
    }
    if (!pending.empty()) function.body.emplace_back(pending);
    pending = line.empty() || line == "}" ? "" : line;
}

void markKernels(Module& module) {
    std::set<std::string> annotated;  // LLVM 19's way
    for (const auto& [number, node] : module.nodes) {
        if (contains(node, "!\"kernel\", i32 1")) annotated.insert(between(node, "ptr ", ","));
    }
    for (Function& function : module.functions) {
        function.isKernel =
            contains(function.header, " ptx_kernel ") || annotated.count(function.name) > 0;
    }
}

}  // namespace

Words split(std::string_view list, char separator) {
    Words items;
    int depth = 0;
    bool isQuoted = false;
    for (size_t start = 0, at = 0; at <= list.size(); ++at) {
        const char letter = at < list.size() ? list[at] : separator;
        if (letter == '"') isQuoted = !isQuoted;
        if (isQuoted) continue;
        if (letter == '(' || letter == '[' || letter == '{' || letter == '<') ++depth;
        if (letter == ')' || letter == ']' || letter == '}' || letter == '>') --depth;
        if (letter != separator || depth > 0) continue;
        while (start < at && list[start] == ' ') ++start;
        if (start < at) items.emplace_back(list.substr(start, at - start));
        start = at + 1;
    }
    return items;
}

std::string valueIn(std::string_view operand) {
    const Words words = split(operand, ' ');
    // A constant expression, such as `addrspacecast (...)`, has several words.
    const auto first = std::find_if(words.begin(), words.end() - 1, [](const std::string& word) {
        return isOneOf(word, {"getelementptr", "addrspacecast", "inttoptr", "ptrtoint", "splat"});
    });
    return app::join({first, words.end()}, " ");
}

Words namesIn(std::string_view text, char sigil) {
    Words names;
    for (size_t at = 0; at < text.size(); ++at) {
        const size_t start = at;
        if (text[at] == sigil && text.substr(at + 1, 1) == "\"") ++at;
        if (text[at] == '"') {
            at = std::min(text.find('"', at + 1), text.size());
        } else if (text[at] == sigil) {
            at = std::min(text.find_first_of(" ,()[]{}>", at), text.size()) - 1;
        }
        if (text[start] == sigil) names.emplace_back(text.substr(start, at + 1 - start));
    }
    return names;
}

std::string quoted(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (std::isprint(byte) != 0 && letter != '"' && letter != '\\') {
            result += letter;
        } else {
            result += {'\\', "0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
        }
    }
    return result + '"';
}

std::string stringConstant(const std::string& content) {
    return fill(" = private constant [{0} x i8] c{1}", content.size() + 1,
                ir::quoted(content + '\0'));
}

std::string unquoted(std::string_view text) {
    std::string result;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"') continue;
        const bool isEscape = text[at] == '\\';
        if (isEscape) ++at;
        if (!isEscape || text[at] == '\\') {
            result += text[at];
        } else {
            result += static_cast<char>(std::stoi(std::string(text.substr(at++, 2)), nullptr, 16));
        }
    }
    return result;
}

Instruction::Instruction(std::string_view line, unsigned at) : location(at) {
    if (const std::string_view first = line.substr(0, line.find(' '));
        !first.empty() && first.back() == ':') {
        result = '%' + std::string(first.substr(0, first.size() - 1));
        opcode = "label";
        return;
    }
    line.remove_prefix(line.find_first_not_of(' '));
    if (line[0] == '%') {
        result = line.substr(0, line.find(" = "));
        line.remove_prefix(result.size() + 3);
    }
    opcode = line.substr(0, line.find_first_of(" ,"));
    for (std::string& item : split(line.substr(opcode.size()), ',')) {
        if (startsWith(item, "!dbg !")) {
            location = static_cast<unsigned>(std::stoul(item.substr(6)));
        } else if (item[0] == '!') {
            metadata += ", " + item;
        } else {
            operands.push_back(std::move(item));
        }
    }
}

std::string Instruction::text() const {
    if (opcode == "label") return result.substr(1) + ':';
    return "  " + (result.empty() ? "" : result + " = ") + opcode + ' ' +
           app::join(operands, ", ") + metadata +
           (location == 0 ? "" : ", !dbg !" + std::to_string(location));
}

std::string Instruction::type(size_t operand) const {
    for (const std::string& word : split(operands[operand], ' ')) {
        if (!isOneOf(word, {"volatile", "atomic", "nuw", "nsw", "exact", "contract"})) return word;
    }
    return "";
}

std::string Instruction::value(size_t operand) const {
    return valueIn(operands[operand]);
}

std::string Instruction::callee() const {
    if (!isOneOf(opcode, {"call", "tail", "invoke"})) return "";
    for (const std::string& word : split(operands[0], ' ')) {
        if (word[0] == '@') return namesIn(word, '@').front();
    }
    return "";
}

Words Instruction::arguments() const {
    const std::string name = callee();
    const std::string call = split(operands[0].substr(operands[0].find(name)), ' ').front();
    return split(call.substr(name.size() + 1, call.size() - name.size() - 2), ',');
}

Words Function::parameters() const {
    return Instruction("call " + header.substr(0, header.size() - 1)).arguments();
}

std::string Builder::freshName() {
    return fill("%primer.{0}_", freshNumber++);
}

void rewrite(Function& function, const std::function<bool(const Instruction&, Builder&)>& edit) {
    Builder builder;
    for (const Instruction& instruction : function.body) {
        builder.location = instruction.location;
        if (!edit(instruction, builder)) builder.body.push_back(instruction);
    }
    function.body = std::move(builder.body);
}

Module::Module(std::string_view text) {
    bool isInFunction = false;
    std::string pending;
    for (std::string& line : linesOf(text)) {
        if (isInFunction) {
            readBodyLine(functions.back(), line, pending);
            isInFunction = line != "}";
        } else if (startsWith(line, "define ")) {
            functions.push_back({namesIn(line, '@').front(), line, {}});
            isInFunction = true;
        } else if (line.size() > 1 && line[0] == '!' && std::isdigit(line[1]) != 0) {
            nodes[static_cast<unsigned>(std::stoul(line.substr(1)))] =
                line.substr(line.find('=') + 2);
        } else if (!line.empty() && line[0] != ';') {
            globals.push_back(std::move(line));
        }
    }
    markKernels(*this);
}

std::string Module::text() const {
    std::string all = app::join(globals, "\n") + '\n';
    for (const Function& function : functions) {
        all += function.header + '\n';
        for (const Instruction& instruction : function.body) all += instruction.text() + '\n';
        all += "}\n";
    }
    for (const auto& [number, node] : nodes)
        all += '!' + std::to_string(number) + " = " + node + '\n';
    return all;
}

void Module::declare(const std::string& declaration) {
    const std::string name = namesIn(declaration, '@').front() + '(';
    const auto declares = [&](const std::string& line) {
        return startsWith(line, "declare ") && contains(line, name);
    };
    if (std::none_of(globals.begin(), globals.end(), declares)) globals.push_back(declaration);
}

std::string Module::addString(const std::string& content) {
    std::string name = fill("@primer_string_{0}", freshNumber++);
    globals.push_back(name + stringConstant(content));
    return name;
}

Definitions::Definitions(const Function& function) {
    for (const Instruction& instruction : function.body)
        instructions_[instruction.result] = &instruction;
    for (const std::string& parameter : function.parameters()) {
        if (contains(parameter, "byval(")) copiedParameters_.insert(valueIn(parameter));
    }
}

const Instruction* Definitions::find(const std::string& value) const {
    const auto found = instructions_.find(value);
    return found == instructions_.end() ? nullptr : found->second;
}

std::string Definitions::baseOf(std::string pointer) const {
    // In unreachable code, an instruction may use its own result.
    for (size_t steps = 0; steps < instructions_.size(); ++steps) {
        const Instruction* source = find(pointer);
        if (source == nullptr || source->opcode != "getelementptr") break;
        pointer = source->value(1);
    }
    const Words variables = namesIn(pointer, '@');
    return variables.empty() ? pointer : variables.front();
}

bool Definitions::isLocal(const std::string& pointer) const {
    const std::string base = baseOf(pointer);
    const Instruction* source = find(base);
    if (source != nullptr) return source->opcode == "alloca";
    // clang copies a local array's first value from a constant with such a name.
    return copiedParameters_.count(base) > 0 || startsWith(base, "@__const.");
}

}  // namespace primer::emulator::ir
