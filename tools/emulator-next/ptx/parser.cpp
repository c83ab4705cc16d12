#include <cctype>
#include <cstring>
#include <iterator>
#include <map>

#include "ptx/forms.hpp"
#include "ptx/program.hpp"

namespace primer::emulator::ptx {
namespace {

constexpr std::string_view kSpecialRegisters[] = {
#define SPECIAL(name, value) name,
#include "ptx/special_registers.def"
#undef SPECIAL
};

bool isWordPart(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_.$%:").find(letter) != std::string_view::npos;
}

std::vector<std::string> tokensOf(std::string_view text) {
    std::vector<std::string> tokens;
    while (!text.empty()) {
        size_t length = 1;
        if (text.substr(0, 2) == "//") {
            length = std::min(text.find('\n'), text.size());
        } else if (std::isspace(static_cast<unsigned char>(text[0])) == 0) {
            while (isWordPart(text[0]) && length < text.size() && isWordPart(text[length]))
                ++length;
            const size_t escapes = text.substr(0, 2) == "%%" ? 1 : 0;
            tokens.emplace_back(text.substr(escapes, length - escapes));
        }
        text.remove_prefix(length);
    }
    return tokens;
}

// 0f and 0d are followed by the bits of a float and a double.
std::optional<Value> numberIn(const std::string& word) {
    char* end = nullptr;
    Value value{Value::Kind::Real};
    const char form = word.size() > 2 && word[0] == '0' ? static_cast<char>(word[1] | 32) : ' ';
    if (form == 'f' || form == 'd') {
        const uint64_t bits = std::strtoull(word.c_str() + 2, &end, 16);
        float single = 0;
        std::memcpy(&single, &bits, sizeof(single));
        std::memcpy(&value.real, &bits, sizeof(value.real));
        if (form == 'f') value.real = single;
    } else if (word.find('.') != std::string::npos) {
        value.real = std::strtod(word.c_str(), &end);
    } else {
        value = {Value::Kind::Integer, std::strtoull(word.c_str(), &end, 0)};
    }
    if (end == word.c_str() || (*end != '\0' && std::strcmp(end, "U") != 0)) return std::nullopt;
    return value;
}

class Parser {
public:
    Parser(std::string_view text, size_t operands) : tokens_(tokensOf(text)) {
        while (program_.registers < operands) declare("%" + std::to_string(program_.registers));
        declare("_");
    }

    Program run() {
        while (next_ < tokens_.size()) {
            if (skip("{") || skip("}") || skip(";")) continue;
            tokens_[next_].rfind(".reg", 0) == 0 ? readDeclaration() : readInstruction();
        }
        return program_;
    }

private:
    bool skip(std::string_view token) {
        if (next_ == tokens_.size() || tokens_[next_] != token) return false;
        ++next_;
        return true;
    }

    bool isAtEnd() const { return next_ == tokens_.size() || tokens_[next_] == ";"; }

    const std::string& take() {
        if (next_ == tokens_.size())
            throw Unsupported{"PTX that ends in the middle of an instruction"};
        return tokens_[next_++];
    }

    void declare(const std::string& name, bool isPredicate = false) {
        if (program_.registers == kMaxRegisters)
            throw Unsupported{"more than 255 registers in one asm statement"};
        registers_[name] = {Value::Kind::Register, program_.registers++, 0, false, isPredicate};
    }

    // .reg .b32 low, high, part<4>;
    void readDeclaration() {
        bool isPredicate = false;
        while (!isAtEnd()) {
            const std::string& name = take();
            isPredicate = isPredicate || name.find(".pred") != std::string::npos;
            if (skip("<")) {
                for (uint64_t i = readValue().number; i-- > 0;)
                    declare(name + std::to_string(i), isPredicate);
                skip(">");
            } else if (name[0] != '.' && name != ",") {
                declare(name, isPredicate);
            }
        }
    }

    void readInstruction() {
        Instruction instruction;
        if (skip("@")) instruction.guard = readValue();
        instruction.name = take();
        if (instruction.name.back() == ':' || instruction.name.rfind("bra", 0) == 0)
            throw Unsupported{"labels and branches in PTX ('" + instruction.name + "')"};
        identify(instruction);
        while (!isAtEnd()) {
            instruction.operands.push_back(readOperand());
            if (!skip(",")) break;
        }
        if (!isAtEnd()) throw Unsupported{"'" + take() + "' in an operand of PTX"};
        requireOperands(instruction);
        program_.instructions.push_back(instruction);
    }

    Operand readOperand() {
        const bool isList = skip("{");
        const bool isAddress = !isList && skip("[");
        Operand operand{readValue()};
        while (skip(isList ? "," : isAddress ? "+" : "|")) operand.push_back(readValue());
        if ((isList && !skip("}")) || (isAddress && !skip("]")))
            throw Unsupported{"'" + take() + "' in an operand of PTX"};
        return operand;
    }

    Value readValue() {
        const bool isNegated = skip("!");
        const bool isNegative = skip("-");
        const std::string& word = take();
        if (std::optional<Value> number = numberIn(word)) {
            if (isNegative) number = {number->kind, -number->number, -number->real};
            return *number;
        }
        if (registers_.count(word) > 0 && !isNegative) {
            Value value = registers_[word];
            value.isNegated = isNegated;
            return value;
        }
        const auto* special =
            std::find(std::begin(kSpecialRegisters), std::end(kSpecialRegisters), word);
        if (special == std::end(kSpecialRegisters))
            throw Unsupported{"the PTX register or name '" + word + "'"};
        return {Value::Kind::Special, static_cast<uint64_t>(special - kSpecialRegisters)};
    }

    std::vector<std::string> tokens_;
    size_t next_ = 0;
    std::map<std::string, Value> registers_;
    Program program_;
};

}  // namespace

Program parse(std::string_view text, size_t operands) {
    return Parser(text, operands).run();
}

}  // namespace primer::emulator::ptx
