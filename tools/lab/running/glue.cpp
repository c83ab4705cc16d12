#include "lab/running/glue.hpp"

#include <set>

#include "app/text.hpp"

namespace primer::lab {
namespace {

std::string allocationOf(const Argument& argument, size_t i) {
    if (argument.isPinned) {
        return app::format(
            "check(cudaMallocHost(&all[%zu].device, all[%zu].room())); all[%zu].isPinned = true;",
            i, i, i);
    }
    if (!argument.isArray() || argument.onHost) return "";
    return app::format("check(cudaMalloc(&all[%zu].device, all[%zu].room()));", i, i);
}

std::string callOf(const Lab& lab, const Stage& stage) {
    std::vector<std::string> passed;
    passed.reserve(stage.parameters.size());
    for (const size_t i : stage.parameters) {
        const Argument& argument = lab.arguments[i];
        passed.push_back(app::format("%sall[%zu].as<%s>()", argument.isArray() ? "" : "*", i,
                                     argument.type->name));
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
    // With a function for each stage, one that is not written yet must not cost the others' marks.
    const bool mayLackOne = lab.signatures().size() > 1;
    std::string text = includesFor(lab);
    for (const std::string& signature : lab.signatures())
        text += (mayLackOne ? "__attribute__((weak)) " : "") + signature + ";\n";

    text += "void harness::callLab(int stage, Argument* all) {\n";
    for (size_t i = 0; i < lab.stages.size(); ++i) {
        const Stage& stage = lab.stages[i];
        text += app::format("if (stage == %zu) {", i);
        if (mayLackOne)
            text += "require(&::" + stage.function + " != nullptr, \"missing function\", \"" +
                    lab.signature(stage) + "\");";
        text += callOf(lab, stage) + "}\n";
    }

    text += "}\nvoid harness::prepareArguments(Argument* all) {\n#line 1 \"/lab/argument\"\n";
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        if (lab.arguments[i].isResult()) text += app::format("all[%zu].isResult = true; ", i);
        text += allocationOf(lab.arguments[i], i) + "\n";
    }
    return text + "}\n";
}

}  // namespace primer::lab
