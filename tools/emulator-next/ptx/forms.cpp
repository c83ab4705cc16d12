#include "ptx/forms.hpp"

#include <regex.h>

#include <iterator>
#include <sstream>

namespace primer::emulator::ptx {
namespace {

struct Form {
    const char* required;
    const char* optional;
    const char* types;
    size_t operands;
};

constexpr Form kForms[] = {
#define ACTION(required, optional, types, operands, ...) {required, optional, types, operands},
#define INTEGER ACTION
#define REAL ACTION
#include "ptx/instructions.def"
#undef REAL
#undef INTEGER
#undef ACTION
};

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

// Not std::regex, which would add seconds to each build of the emulator.
bool matches(const std::string& text, const std::string& pattern) {
    regex_t compiled;
    regcomp(&compiled, ("^(" + pattern + ")$").c_str(), REG_EXTENDED | REG_NOSUB);
    const bool isMatch = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return isMatch;
}

std::optional<Type> typeNamed(const std::string& word) {
    using Kind = Type::Kind;
    if (word == "pred") return Type{Kind::Unsigned, 1};
    if (word == "tf32") return Type{Kind::Tf32, 32};
    if (word == "f16" || word == "f16x2") return Type{Kind::Half, 16, word.back() == '2'};
    if (word == "bf16" || word == "bf16x2") return Type{Kind::Bfloat, 16, word.back() == '2'};
    if (!matches(word, "[bsuf](8|16|32|64)")) return std::nullopt;
    const Kind kind = word[0] == 'f' ? Kind::Float : word[0] == 's' ? Kind::Signed : Kind::Unsigned;
    return Type{kind, std::stoi(word.substr(1))};
}

bool isCacheHint(const std::string& word) {
    return matches(word, "c[agsv]|lu|w[bt]|nc|weak|L[12]::(evict_.*|no_allocate|[0-9]+B)");
}

bool fits(const Form& form, const Instruction& instruction, const std::string& types) {
    const std::vector<std::string> required = split(form.required, '.');
    if (required.front() != instruction.words.front()) return false;
    const std::vector<std::string> optional = split(form.optional, ' ');
    const auto isGiven = [&](const std::string& word) { return instruction.has(word); };
    const auto isKnown = [&](const std::string& word) {
        return std::count(required.begin(), required.end(), word) > 0 ||
               std::count(optional.begin(), optional.end(), word) > 0 || isCacheHint(word);
    };
    return std::all_of(required.begin(), required.end(), isGiven) &&
           std::all_of(instruction.words.begin(), instruction.words.end(), isKnown) &&
           matches(types, form.types);
}

// Any other barrier than number 0, for the whole block, is a named one.
bool isNamedBarrier(const Instruction& instruction) {
    if ((!instruction.has("bar") && !instruction.has("barrier")) || instruction.has("warp"))
        return false;
    const Value& number = instruction.operands.front().front();
    return instruction.operands.size() > 1 || number.kind != Value::Kind::Integer ||
           number.number != 0;
}

}  // namespace

void identify(Instruction& instruction) {
    std::string types;
    for (const std::string& word : split(instruction.name, '.')) {
        if (const std::optional<Type> type = typeNamed(word)) {
            instruction.types.push_back(*type);
            types += (types.empty() ? "" : ".") + word;
        } else {
            instruction.words.push_back(word == "shared::cta" ? "shared" : word);
        }
    }
    const auto isMatch = [&](const Form& form) {
        return !instruction.words.empty() && fits(form, instruction, types);
    };
    instruction.row = std::find_if(std::begin(kForms), std::end(kForms), isMatch) - kForms;
    if (instruction.row == std::size(kForms))
        throw Unsupported{"the PTX instruction '" + instruction.name + "'"};
}

void requireOperands(const Instruction& instruction) {
    if (instruction.operands.size() < kForms[instruction.row].operands)
        throw Unsupported{"'" + instruction.name + "' with so few operands"};
    if (isNamedBarrier(instruction))
        throw Unsupported{"named barriers ('" + instruction.name + "')"};
}

}  // namespace primer::emulator::ptx
