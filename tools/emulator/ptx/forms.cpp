#include "ptx/forms.hpp"

#include <algorithm>
#include <iterator>

namespace primer::emulator::ptx {
namespace {

// `choices` is "a" or "{a|b|}".
bool offers(std::string_view choices, std::string_view word) {
    if (choices.front() != '{') return choices == word;
    const std::vector<std::string_view> all = split(choices.substr(1, choices.size() - 2), '|');
    return std::find(all.begin(), all.end(), word) != all.end();
}

bool matches(std::string_view pattern, const Opcode& opcode) {
    if (!offers(pattern.substr(0, pattern.find('.')), opcode.name)) return false;
    std::vector<std::string_view> unused = split(pattern, '.');
    unused.erase(unused.begin());
    for (const std::string& modifier : opcode.modifiers) {
        const auto part = std::find_if(unused.begin(), unused.end(), [&](std::string_view each) {
            return offers(each, modifier);
        });
        if (modifier.empty() || part == unused.end()) return false;
        // Types come in the pattern's order, since cvt.f32.s32 is not cvt.s32.f32.
        const auto isType = [&](std::string_view each) {
            const size_t first = each.front() == '{' ? 1 : 0;
            return typeNamed(each.substr(first, each.find_first_of("|}") - first)) &&
                   !offers(each, "");
        };
        if (typeNamed(modifier) && std::any_of(unused.begin(), part, isType)) return false;
        unused.erase(part);
    }
    return std::all_of(unused.begin(), unused.end(),
                       [](std::string_view each) { return offers(each, ""); });
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
        parts.push_back(text.substr(start, text.find(separator, start) - start));
    return parts;
}

const std::vector<Form>& allForms() {
    static constexpr Form kForms[] = {
#define FORM(pattern, operands, architecture, cost, flow, ...) \
    {pattern, operands, architecture, Cost::cost, Flow::flow},
#include "ptx/instructions.def"
// The engine counts the rows in this order.
#include "ptx/arithmetic.def"
#include "ptx/tensor_cores.def"
#undef FORM
    };
    static const auto& forms = *new std::vector<Form>(std::begin(kForms), std::end(kForms));
    return forms;
}

const Form* findForm(const Opcode& opcode) {
    for (const Form& form : allForms()) {
        if (matches(form.pattern, opcode)) return &form;
    }
    return nullptr;
}

}  // namespace primer::emulator::ptx
