#include "lab/running/glue.hpp"

#include <set>

#include "app/text.hpp"

namespace primer::lab {
namespace {

const char* memoryOf(const Argument& argument) {
    if (argument.isPinned) return "Pinned";
    return argument.isArray() && !argument.onHost ? "Device" : "Host";
}

std::string callOf(const Lab& lab, const Stage& stage) {
    std::vector<std::string> passed;
    passed.reserve(stage.parameters.size());
    for (const size_t i : stage.parameters) {
        const Argument& argument = lab.arguments[i];
        passed.push_back(app::format("%sstatic_cast<%s*>(all[%zu])", argument.isArray() ? "" : "*",
                                     argument.type->name, i));
    }
    return "::" + stage.function + "(" + app::join(passed, ", ") + ");";
}

}  // namespace

std::string includesFor(const Lab& lab) {
    std::set<std::string> lines;
    for (const Argument& argument : lab.arguments) {
        if (argument.type->header != nullptr)
            lines.insert(app::format("#include <%s>\n", argument.type->header));
    }
    return app::join({lines.begin(), lines.end()}, "");
}

std::string emptyAnswerTo(const Lab& lab) {
    return includesFor(lab) + app::join(lab.signatures(), " {}\n") + " {}\n";
}

std::string glueFor(const Lab& lab) {
    std::string text = "#include \"glue.hpp\"\n" + includesFor(lab);
    // A function that is not written yet then links, and costs only its own stage's marks.
    for (const std::string& signature : lab.signatures())
        text += "__attribute__((weak)) " + signature + ";\n";

    text += "bool harness::callLab(int stage, void* const* all) {\n";
    for (size_t i = 0; i < lab.stages.size(); ++i) {
        const Stage& stage = lab.stages[i];
        text += app::format("if (stage == %zu && &::%s != nullptr) { %s return true; }\n", i,
                            stage.function.c_str(), callOf(lab, stage).c_str());
    }
    text += "return false;\n}\nconst harness::Parameter harness::kParameters[] = {\n";
    for (const Argument& argument : lab.arguments) {
        text += app::format("{harness::Memory::%s, %s},\n", memoryOf(argument),
                            argument.isResult() ? "true" : "false");
    }
    return text + "};\n";
}

}  // namespace primer::lab
