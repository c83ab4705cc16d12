#include "lab/running/problem.hpp"

#include <cmath>
#include <cstring>
#include <map>

#include "app/errors.hpp"
#include "app/random.hpp"
#include "app/text.hpp"

namespace primer::lab {
namespace {

// Fractions come in quarters. Modest sums of their products are exact in a float, so the order of
// additions does not matter, yet an int in the wrong place shows.
constexpr double kFractionStep = 0.25;

class Drawer {
public:
    Drawer(const Lab& lab, size_t caseIndex, uint64_t seed)
        : lab_(lab), case_(lab.cases[caseIndex]) {
        std::seed_seq mixed{seed, seed >> 32, uint64_t{caseIndex}};
        engine_.seed(mixed);
    }

    Problem draw() {
        Problem problem;
        std::vector<std::string> sizes;
        for (const Argument& argument : lab_.arguments) {
            problem.shapes.push_back(shapeOf(argument));
            problem.inputs.push_back(elementsOf(argument, problem.shapes.back()));
            if (argument.isArray()) continue;
            values_[argument.name] = problem.inputs.back().front();
            sizes.push_back(
                app::format("%s = %.10g", argument.name.c_str(), values_[argument.name]));
        }
        problem.sizes = app::join(sizes, ", ");
        problem.shuffleSeed = engine_() >> 32;
        return problem;
    }

private:
    [[noreturn]] void refuse(const std::string& why) const {
        throw app::UsageError((lab_.folder / "lab.json").string() + ": in the case \"" +
                              case_.name + "\", " + why);
    }

    double valueOf(const Amount& amount) const {
        return amount.argument.empty() ? amount.number : values_.at(amount.argument);
    }

    std::vector<size_t> shapeOf(const Argument& argument) {
        std::vector<size_t> shape;
        double elements = argument.isArray() ? 1 : 0;
        for (const Amount& side : argument.shape) {
            if (valueOf(side) < 0) refuse(argument.name + " has a negative size");
            elements *= valueOf(side);
            shape.push_back(static_cast<size_t>(valueOf(side)));
        }
        elements_ += elements;
        if (elements_ > kMaxElements)
            refuse(
                app::format("the arrays hold more than the limit of %zu elements", kMaxElements));
        return shape;
    }

    std::vector<double> elementsOf(const Argument& argument, const std::vector<size_t>& shape) {
        size_t count = 1;
        for (const size_t side : shape) count *= side;
        std::vector<double> elements(count, argument.type->filler);
        const auto set = case_.values.find(argument.name);
        const std::optional<Range> range =
            set != case_.values.end() ? set->second : argument.random;
        if (!range) return elements;

        const double least = valueOf(range->least);
        const double most = valueOf(range->most);
        if (least > most || least < argument.type->lowest || most > argument.type->highest)
            refuse(argument.name + " has a range that is empty, or does not fit its type");
        if (least == most) return std::vector<double>(count, least);
        const double step = argument.type->isWhole ? 1 : kFractionStep;
        const double first = std::ceil(least / step);
        const double choices = std::floor(most / step) - first + 1;
        if (choices < 2)
            refuse(argument.name + " has a range that is too narrow for steps of 0.25");
        for (double& element : elements) {
            const double fraction = std::ldexp(static_cast<double>(engine_() >> 24), -40);
            element = step * (first + std::floor(fraction * choices));
        }
        return elements;
    }

    const Lab& lab_;
    const Case& case_;
    app::RandomEngine engine_;
    std::map<std::string, double> values_;
    double elements_ = 0;
};

}  // namespace

Problem drawProblem(const Lab& lab, size_t caseIndex, uint64_t seed) {
    return Drawer(lab, caseIndex, seed).draw();
}

std::string encodeInputs(const Lab& lab, const Problem& problem) {
    std::string bytes;
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        const ElementType& type = *lab.arguments[i].type;
        const uint64_t length = problem.inputs[i].size() * type.bytes;
        bytes.append(reinterpret_cast<const char*>(&length), sizeof(length));
        for (const double element : problem.inputs[i]) {
            bytes.resize(bytes.size() + type.bytes);
            type.store(element, &bytes[bytes.size() - type.bytes]);
        }
    }
    return bytes;
}

std::optional<Values> decodeOutputs(const Lab& lab, const Problem& problem,
                                    const std::string& bytes) {
    Values outputs = problem.inputs;
    size_t at = 0;
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        const ElementType& type = *lab.arguments[i].type;
        at += sizeof(uint64_t);
        if (at + outputs[i].size() * type.bytes > bytes.size()) return std::nullopt;
        for (double& element : outputs[i]) {
            element = type.load(&bytes[at]);
            at += type.bytes;
        }
    }
    if (at != bytes.size()) return std::nullopt;
    return outputs;
}

}  // namespace primer::lab
