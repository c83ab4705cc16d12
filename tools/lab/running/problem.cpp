#include "lab/running/problem.hpp"

#include <cmath>
#include <numeric>

#include "app/errors.hpp"
#include "app/random.hpp"
#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/running/author_code.hpp"

namespace primer::lab {
namespace {

// Fractions come in quarters. Modest sums of their products are exact in a float, so the order of
// additions does not matter, yet an int in the wrong place shows.
constexpr double kFractionStep = 0.25;

class Drawer {
public:
    Drawer(const Lab& lab, size_t caseIndex, uint64_t seed)
        : lab_(lab), case_(lab.cases[caseIndex]) {
        std::seed_seq mixed{seed, seed >> 32, uint64_t{case_.position}};
        engine_.seed(mixed);
    }

    Problem draw(const AuthorsProgram* generator) {
        const size_t count = lab_.arguments.size();
        problem_ = {"", std::vector<std::vector<size_t>>(count), Values(count), case_.stage};
        // generate.cpp needs the other plain values first.
        const auto isDrawnFirst = [&](const Argument& argument) {
            return generator == nullptr || (!argument.isArray() && !argument.isGenerated);
        };
        for (size_t i = 0; i < count; ++i) {
            if (isDrawnFirst(lab_.arguments[i])) drawArgument(i);
        }
        if (generator != nullptr) generate(*generator);
        std::vector<std::string> values;
        for (size_t i = 0; i < count; ++i) {
            const Argument& argument = lab_.arguments[i];
            if (!isDrawnFirst(argument)) drawArgument(i);
            if (!argument.isArray())
                values.push_back(argument.name + app::format(" = %.10g", problem_.inputs[i][0]));
        }
        problem_.sizes = app::join(values, ", ");
        problem_.shuffleSeed = engine_() >> 32;
        return std::move(problem_);
    }

private:
    [[noreturn]] void refuse(const std::string& why, const char* file = "lab.json") const {
        throw app::UsageError((lab_.folder / file).string() + ": in the case \"" + case_.name +
                              "\", " + why);
    }

    void drawArgument(size_t i) {
        const Argument& argument = lab_.arguments[i];
        const size_t count = addShape(argument, problem_.shapes[i]);
        const std::optional<Range> range =
            case_.values.count(i) > 0 ? case_.values.at(i) : argument.random;
        std::vector<double>& elements = problem_.inputs[i];
        elements = argument.isGenerated ? generatedElementsOf(argument, count)
                                        : elementsOf(argument, count, range);
        if (!argument.isArray()) return;
        for (double& element : elements) element = argument.type->rounded(element);
    }

    void generate(const AuthorsProgram& generator) {
        author::Arguments values;
        for (size_t i = 0; i < lab_.arguments.size(); ++i) {
            if (!problem_.inputs[i].empty()) values.set(lab_.arguments[i].name, problem_.inputs[i]);
        }
        generated_ = generator.run({values}, std::to_string(engine_() >> 16));
        for (const auto& entry : generated_.all()) {
            const auto isIt = [&](const Argument& each) {
                return each.isGenerated && each.name == entry.first;
            };
            const bool isUnchanged =
                values.has(entry.first) && values.array(entry.first) == entry.second;
            if (!isUnchanged && !anyOf(lab_.arguments, isIt))
                refuse("it sets " + entry.first + R"(, which is not a "generated" argument)",
                       kGeneratorFile);
        }
    }

    const std::vector<double>& generatedArray(const Argument& argument) const {
        if (!generated_.has(argument.name))
            refuse("it does not set " + argument.name, kGeneratorFile);
        return generated_.array(argument.name);
    }

    std::vector<double> generatedElementsOf(const Argument& argument, size_t count) const {
        const std::vector<double>& elements = generatedArray(argument);
        if (elements.size() != count) {
            refuse(app::format("it gives %s %zu elements, where lab.json asks for %zu",
                               argument.name.c_str(), elements.size(), count),
                   kGeneratorFile);
        }
        for (const double element : elements) {
            if (argument.type->holds(element)) continue;
            refuse(app::format("it gives %s the value %.10g, which does not fit the type %s",
                               argument.name.c_str(), element, argument.type->name),
                   kGeneratorFile);
        }
        return elements;
    }

    // Returns the number of its elements.
    size_t addShape(const Argument& argument, std::vector<size_t>& shape) {
        if (!argument.isArray()) return 1;
        for (const Amount& side : argument.shape) {
            if (problem_.valueOf(side) < 0) refuse(argument.name + " has a negative size");
            shape.push_back(static_cast<size_t>(std::min(problem_.valueOf(side), kLargestWhole)));
        }
        if (shape.empty()) shape.push_back(generatedArray(argument).size());
        const double count = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>());
        elements_ += count;
        if (elements_ > static_cast<double>(lab_.sizeLimits.elements))
            refuse("the arrays hold more than the limit of " +
                   std::to_string(lab_.sizeLimits.elements) + " elements");
        return static_cast<size_t>(count);
    }

    std::vector<double> elementsOf(const Argument& argument, size_t count,
                                   const std::optional<Range>& range) {
        std::vector<double> elements(count, argument.type->filler);
        if (!range) return elements;
        const double least = problem_.valueOf(range->least);
        const double most = problem_.valueOf(range->most);
        if (least > most || least < argument.type->lowest || most > argument.type->highest)
            refuse(argument.name + " has a range that is empty, or does not fit its type");
        if (least == most) return std::vector<double>(count, least);
        const double step = argument.type->isWhole ? 1 : kFractionStep;
        const double first = std::ceil(least / step);
        const double choices = std::floor(most / step) - first + 1;
        if (choices < 2)
            refuse(argument.name + " has a range that is too narrow for steps of 0.25");
        for (double& element : elements) {
            const double fraction = static_cast<double>(engine_() >> 24) * 0x1p-40;
            element = step * (first + std::floor(fraction * choices));
        }
        return elements;
    }

    const Lab& lab_;
    const Case& case_;
    app::RandomEngine engine_;
    Problem problem_;
    author::Arguments generated_;
    double elements_ = 0;
};

}  // namespace

Problem drawProblem(const Lab& lab, size_t caseIndex, uint64_t seed,
                    const AuthorsProgram* generator) {
    return Drawer(lab, caseIndex, seed).draw(generator);
}

std::string encodeInputs(const Lab& lab, const Problem& problem) {
    std::string bytes;
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        const ElementType& type = *lab.arguments[i].type;
        const uint64_t length = problem.inputs[i].size() * type.bytes;
        size_t at = bytes.append(reinterpret_cast<const char*>(&length), sizeof(length)).size();
        bytes.resize(at + length);
        for (const double element : problem.inputs[i]) {
            type.store(element, &bytes[at]);
            at += type.bytes;
        }
    }
    return bytes;
}

std::optional<Values> decodeOutputs(const Lab& lab, const Problem& problem,
                                    const std::string& bytes, std::string* wideIntegers) {
    Values outputs(lab.arguments.size());
    size_t at = 0;
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        if (!lab.arguments[i].isResult()) continue;
        outputs[i].resize(problem.inputs[i].size());
        const ElementType& type = *lab.arguments[i].type;
        at += sizeof(uint64_t);
        if (at + outputs[i].size() * type.bytes > bytes.size()) return std::nullopt;
        const bool isExact = lab.stages[problem.stage].marks(i) &&
                             !lab.arguments[i].hasCustomCheck &&
                             lab.tolerance.absolute + lab.tolerance.relative == 0;
        if (wideIntegers != nullptr && isExact && type.highest == kLargestWhole)
            wideIntegers->append(bytes, at, outputs[i].size() * type.bytes);
        for (double& element : outputs[i]) {
            element = type.load(&bytes[at]);
            at += type.bytes;
        }
    }
    if (at != bytes.size()) return std::nullopt;
    return outputs;
}

}  // namespace primer::lab
