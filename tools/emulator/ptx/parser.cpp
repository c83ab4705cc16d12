#include "ptx/parser.hpp"

#include <cctype>
#include <charconv>
#include <cstring>
#include <sstream>
#include <unordered_map>

#include "ptx/tokens.hpp"

namespace primer::emulator::ptx {
namespace {

using Kind = Argument::Kind;

bool startsWithDigit(std::string_view token) {
    return !token.empty() && std::isdigit(static_cast<unsigned char>(token[0])) != 0;
}

bool isDirective(std::string_view token) {
    return !token.empty() && token[0] == '.';
}

std::optional<Declaration::Space> spaceNamed(std::string_view directive) {
    using Space = Declaration::Space;
    if (directive == ".reg") return Space::Register;
    if (directive == ".param") return Space::Parameter;
    if (directive == ".local") return Space::Local;
    if (directive == ".shared") return Space::Shared;
    if (directive == ".const") return Space::Constant;
    if (directive == ".global") return Space::Global;
    return std::nullopt;
}

class Parser {
public:
    explicit Parser(std::string_view text) : tokens_(text) {}

    Module run() {
        while (!tokens_.peek().empty()) readAtTopLevel();
        return std::move(module_);
    }

private:
    // What lies between two braces.
    struct Scope {
        std::unordered_map<std::string, Argument> names;
        std::unordered_map<std::string_view, size_t> labels;     // to the next statement
        std::vector<std::pair<std::string_view, size_t>> jumps;  // to the function's label
    };

    void readAtTopLevel() {
        const std::string_view word = tokens_.peek();
        if (tokens_.accept(".target")) {
            module_.architecture = std::atoi(std::string(tokens_.peek().substr(3)).c_str());
            module_.isSm90a = tokens_.peek() == "sm_90a";
            tokens_.skipLine();
        } else if (tokens_.accept(".location")) {
            readLocation();
        } else if (tokens_.accept(".llc")) {
            module_.llc = readQuoted();
        } else if (word == ".version" || word == ".address_size" || word == ".file") {
            tokens_.skipLine();
        } else if (word == ".section" || word == ".pragma") {
            tokens_.skipPast(word == ".section" ? "}" : ";");
        } else {
            const bool isExtern = tokens_.accept(".extern");
            const bool isCommon = tokens_.accept(".common");
            const bool isVisible =
                isCommon || tokens_.accept(".visible") || tokens_.accept(".weak");
            if (tokens_.peek() == ".entry" || tokens_.peek() == ".func") {
                readFunction(isVisible);
                return;
            }
            Declaration variable = readName(readType());
            variable.isExtern = isExtern;
            variable.isVisible = isVisible;
            variable.isCommon = isCommon;
            if (tokens_.accept("=")) readFirstValue(variable);
            tokens_.expect(";");
            module_.variables.insert_or_assign(variable.name, variable);
        }
    }

    std::string_view readQuoted() {
        const std::string_view quoted = tokens_.take();
        return quoted.substr(1, quoted.size() - 2);
    }

    void readLocation() {
        Location& location = module_.locations[readInteger()];
        location.file = readQuoted();
        location.line = static_cast<int>(readInteger());
        location.inlinedAt = readInteger();
    }

    // .shared .align 4 .b8
    Declaration readType() {
        const std::optional<Declaration::Space> space = spaceNamed(tokens_.peek());
        if (!space) tokens_.fail("the emulator does not know the directive that is");
        tokens_.take();
        size_t alignment = 1;
        std::optional<Type> type;
        bool isPointer = false;  // what follows .ptr describes the memory that it points to
        while (isDirective(tokens_.peek())) {
            const std::string_view word = tokens_.take().substr(1);
            if (word == "align") {
                const size_t bytes = readInteger();
                if (!isPointer) alignment = bytes;
            } else if (word == "ptr") {
                isPointer = true;
            } else if (!isPointer) {
                type = typeNamed(word);
                if (!type) tokens_.fail("the emulator lacks the type ." + std::string(word));
            }
        }
        if (!type) tokens_.fail("a type is missing");
        return {"", *space, *type, type->bytes(), std::max<size_t>(alignment, type->bytes())};
    }

    // tile[16][16]
    Declaration readName(Declaration declaration) {
        declaration.name = tokens_.take();
        while (tokens_.accept("[")) {
            declaration.bytes *= tokens_.peek() == "]" ? 0 : readInteger();
            tokens_.expect("]");
        }
        return declaration;
    }

    // Numbers, and addresses such as generic(table)+4. In an array of bytes, each byte of an
    // address comes with its mask: 0xFF(table), 0xFF00(table) and so on.
    void readFirstValue(Declaration& variable) {
        const bool isList = tokens_.accept("{");
        if (isList && tokens_.accept("}")) return;  // LLVM leaves out trailing zeros
        do {
            Argument value = readValue();
            const bool isMasked = tokens_.accept("(");
            const bool isFirstByte = !isMasked || value.number == 0xff;
            if (isMasked) value = readValue();
            if (isMasked) tokens_.expect(")");
            if (value.kind == Kind::Symbol && isFirstByte)
                variable.references.push_back(
                    {variable.firstValue.size(), value.name, value.offset});
            variable.firstValue.append(reinterpret_cast<const char*>(&value.number),
                                       variable.type.bytes());
        } while (isList && tokens_.accept(","));
        if (isList) tokens_.expect("}");
    }

    void readFunction(bool isVisible) {
        function_ = {};
        function_.isVisible = isVisible;
        function_.isKernel = tokens_.take() == ".entry";
        scopes_.assign(1, {});
        readParameters(function_.results);
        function_.name = tokens_.take();
        readParameters(function_.parameters);
        while (!tokens_.peek().empty() && tokens_.peek() != ";" && tokens_.peek() != "{") {
            if (tokens_.take() != ".maxntid") continue;
            function_.maxThreads = 1;
            do {
                function_.maxThreads *= static_cast<int>(readInteger());
            } while (tokens_.accept(","));
        }
        if (!tokens_.accept(";")) {
            tokens_.expect("{");
            readScope();
            if (!scopes_[0].jumps.empty())
                tokens_.fail("the label " + std::string(scopes_[0].jumps[0].first) + " is missing");
            const std::string name = function_.name;
            module_.functions[name] = std::move(function_);
        }
        scopes_.clear();
        tokens_.location = 0;
    }

    void readParameters(std::vector<size_t>& indices) {
        if (!tokens_.accept("(") || tokens_.accept(")")) return;
        do {
            indices.push_back(function_.declarations.size());
            declare(readName(readType()));
        } while (tokens_.accept(","));
        tokens_.expect(")");
    }

    // A function's shared variables last for the whole block, as the module's do.
    void declare(Declaration declaration) {
        Argument& meaning = scopes_.back().names[declaration.name];
        if (declaration.space < Declaration::Space::Shared) {
            meaning = {Kind::Declared, function_.declarations.size()};
            function_.declarations.push_back(std::move(declaration));
            return;
        }
        meaning = {Kind::Symbol};
        meaning.name = declaration.name;
        while (!module_.variables.emplace(meaning.name, declaration).second) meaning.name += "'";
    }

    // .reg .b32 a, b, %r<34>;
    void readDeclarations() {
        const Declaration type = readType();
        do {
            Declaration declaration = readName(type);
            if (!tokens_.accept("<")) {
                declare(declaration);
                continue;
            }
            const std::string stem = declaration.name;
            for (uint64_t i = 0, count = readInteger(); i < count; ++i) {
                declaration.name = stem + std::to_string(i);
                declare(declaration);
            }
            tokens_.expect(">");
        } while (tokens_.accept(","));
        tokens_.expect(";");
    }

    void readScope() {
        scopes_.emplace_back();
        while (!tokens_.accept("}")) {
            if (tokens_.peek().empty()) tokens_.expect("}");
            if (tokens_.accept("{")) {
                readScope();
            } else if (tokens_.accept(".loc")) {
                tokens_.take();
                tokens_.location = numberFrom(tokens_.peek()).number;
                tokens_.skipLine();
            } else if (tokens_.accept(".location")) {
                readLocation();
            } else if (tokens_.accept(".reqnctapercluster")) {  // cpu-nvcc puts it in the body
                for (unsigned& blocks : function_.cluster) blocks = readInteger();
            } else if (tokens_.peek() == ".pragma") {
                tokens_.skipPast(";");
            } else if (isDirective(tokens_.peek())) {
                readDeclarations();
            } else if (!tokens_.accept(";")) {
                readLabelOrStatement();
            }
        }
        const Scope closed = std::move(scopes_.back());
        scopes_.pop_back();
        for (const auto& [name, label] : closed.jumps) {
            const auto found = closed.labels.find(name);
            if (found == closed.labels.end()) {
                scopes_.back().jumps.emplace_back(name, label);
            } else {
                function_.labels[label] = found->second;
            }
        }
    }

    void readLabelOrStatement() {
        Statement statement{nullptr, {}, {}, tokens_.location};
        if (tokens_.accept("@")) statement.guard = readArgument();
        const std::string_view word = tokens_.take();
        if (tokens_.accept(":")) {
            readLabel(word);
            return;
        }
        std::string text(word);
        while (isDirective(tokens_.peek())) text += tokens_.take();
        statement.opcode = &module_.opcodes.try_emplace(text, text).first->second;
        while (!tokens_.accept(";")) {
            if (!statement.arguments.empty()) tokens_.expect(",");
            statement.arguments.push_back(statement.opcode->name == "bra" ? readJump()
                                                                          : readArgument());
        }
        function_.statements.push_back(std::move(statement));
    }

    void readLabel(std::string_view name) {
        if (tokens_.peek() == ".callprototype") {
            tokens_.skipPast(";");
            scopes_.back().names[std::string(name)] = {Kind::Sink};
        } else if (tokens_.accept(".branchtargets")) {
            Argument& targets = scopes_.back().names[std::string(name)] = {Kind::List};
            do {
                targets.elements.push_back(readJump());
            } while (tokens_.accept(","));
        } else {
            scopes_.back().labels[name] = function_.statements.size();
        }
    }

    Argument readJump() {
        scopes_.back().jumps.emplace_back(tokens_.take(), function_.labels.size());
        function_.labels.push_back(0);
        return {Kind::Label, function_.labels.size() - 1};
    }

    Argument readArgument() {
        Argument argument{Kind::List};
        if (tokens_.peek() == "{" || tokens_.peek() == "(") {
            const std::string_view close = tokens_.take() == "{" ? "}" : ")";
            while (!tokens_.accept(close)) {
                if (!argument.elements.empty()) tokens_.expect(",");
                argument.elements.push_back(readValue());
            }
            tokens_.accept("]");  // of [map, {x, y}]
        } else if (tokens_.accept("[")) {
            argument = readValue();
            argument.isAddress = true;
            if (tokens_.peek() != ",") tokens_.expect("]");
        } else if (const Argument first = readValue(); tokens_.accept("|")) {
            argument.elements = {first, readValue()};
        } else {
            argument = first;
        }
        return argument;
    }

    // A number or a name, and then any whole numbers that are added to it.
    Argument readValue() {
        Argument value = readTerm();
        while (tokens_.peek() == "+" || tokens_.peek() == "-") {
            tokens_.accept("+");
            const Argument term = readTerm();
            if (term.kind != Kind::Integer) tokens_.fail("a whole number is missing");
            if (value.kind == Kind::Integer) {
                value.number += term.number;
            } else {
                value.offset += static_cast<int64_t>(term.number);
            }
        }
        return value;
    }

    Argument readTerm() {
        if (tokens_.accept("!")) {
            Argument predicate = readTerm();
            predicate.isNegated = true;
            return predicate;
        }
        if (tokens_.accept("-")) {
            Argument number = readTerm();
            if (number.kind > Kind::Real) tokens_.fail("only a number can have a minus sign,");
            const uint64_t sign = uint64_t{1} << (number.isDouble ? 63 : 31);
            number.number = number.kind == Kind::Real ? number.number ^ sign : -number.number;
            return number;
        }
        if (startsWithDigit(tokens_.peek())) {
            Argument number = numberFrom(tokens_.take());
            while (number.kind == Kind::Integer && tokens_.accept("*"))
                number.number *= readInteger();
            return number;
        }
        if (tokens_.peek().size() < 2 && tokens_.peek() != "_" &&
            (tokens_.peek().empty() || std::isalpha(tokens_.peek()[0]) == 0))
            tokens_.fail("an operand is missing");
        const std::string name(tokens_.take());
        if (name != "generic" || !tokens_.accept("(")) return meaningOf(name);
        Argument symbol = readTerm();
        tokens_.expect(")");
        return symbol;
    }

    Argument meaningOf(const std::string& name) const {
        for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
            const auto found = scope->names.find(name);
            if (found != scope->names.end()) return found->second;
        }
        if (name == "WARP_SZ") return {Kind::Integer, 32};
        Argument argument{name == "_" ? Kind::Sink : name[0] == '%' ? Kind::Special : Kind::Symbol};
        argument.name = name;
        return argument;
    }

    uint64_t readInteger() {
        if (!startsWithDigit(tokens_.peek())) tokens_.fail("a number is missing");
        return numberFrom(tokens_.take()).number;
    }

    // 42, 0x2A, 052, 0b101010, 42U, 4.2e1, and a float's or a double's bits: 0f42280000, 0d4045...
    Argument numberFrom(std::string_view text) const {
        const int prefix = text.size() > 2 && text[0] == '0' ? std::tolower(text[1]) : 0;
        const bool isHex = prefix == 'x' || prefix == 'f' || prefix == 'd';
        Argument number{isHex && prefix != 'x' ? Kind::Real : Kind::Integer};
        number.isDouble = prefix == 'd';
        if (!isHex && text.find_first_of(".eE") < text.size()) {
            std::istringstream in{std::string(text)};
            in.imbue(std::locale::classic());
            double value = 0;
            in >> value;
            std::memcpy(&number.number, &value, sizeof(value));
            number.kind = Kind::Real;
            number.isDouble = true;
            return number;
        }
        const int base = isHex ? 16 : prefix == 'b' ? 2 : text[0] == '0' ? 8 : 10;
        const char* end = text.data() + text.size() - (text.back() == 'U' ? 1 : 0);
        const char* start = text.data() + (isHex || prefix == 'b' ? 2 : 0);
        if (std::from_chars(start, end, number.number, base).ptr != end)
            tokens_.fail(std::string(text) + " is not a number,");
        return number;
    }

    Tokens tokens_;
    Module module_;
    Definition function_;
    std::vector<Scope> scopes_;
};

}  // namespace

Module parse(std::string_view text) {
    return Parser(text).run();
}

}  // namespace primer::emulator::ptx
