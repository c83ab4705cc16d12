#include "doctor/judge.hpp"

#include <algorithm>
#include <cctype>

#include "app/text.hpp"

namespace primer::doctor {
namespace {

Step describePlatform(const Platform& platform) {
    return {"platform", platform.architecture + ", " + platform.description +
                            (platform.jetson ? ", Jetson" : "") + (platform.wsl ? ", WSL" : "") +
                            (platform.container ? ", container" : "")};
}

// Things that work now and will bite later.
std::vector<std::string> notesOn(const Facts& facts) {
    std::vector<std::string> notes;
    const std::vector<Gpu>& gpus = facts.driver.gpus;
    if (gpus.empty() || facts.toolkits.empty()) return notes;
    if (facts.toolkits.front().version > facts.driver.cuda) {
        notes.push_back(
            app::format("The toolkit is newer than the driver, so its PTX fails with error 222. "
                        "Always build with -arch=sm_%d.",
                        gpus.front().capability));
    }
    if (!std::is_sorted(gpus.begin(), gpus.end(),
                        [](const Gpu& a, const Gpu& b) { return a.bus < b.bus; })) {
        notes.emplace_back(
            "CUDA numbers these GPUs fastest first, and nvidia-smi by bus. To make them agree: "
            "export CUDA_DEVICE_ORDER=PCI_BUS_ID");
    }
    return notes;
}

// A saved file comes from someone else, and must not steer the terminal or fake a line.
std::string printable(std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
    return text;
}

}  // namespace

std::string cudaText(int version) {
    return app::format("%d.%d", version / 1000, version % 1000 / 10);
}

std::string shellWord(const std::string& text) {
    const auto isPlain = [](unsigned char c) {
        return std::isalnum(c) != 0 || app::contains("/._+-", std::string(1, static_cast<char>(c)));
    };
    if (!text.empty() && std::all_of(text.begin(), text.end(), isPlain)) return text;
    std::string quoted = "'";
    for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return quoted + "'";
}

std::string listOrNone(const std::vector<std::string>& items) {
    return items.empty() ? "none" : app::join(items, ", ");
}

const Cause* Diagnosis::cause() const {
    for (const Step& step : steps) {
        if (step.cause) return &*step.cause;
    }
    return nullptr;
}

Diagnosis judge(const Facts& facts) {
    Diagnosis diagnosis{{describePlatform(facts.platform)}, notesOn(facts)};
    for (const auto link :
         {judgeAdapters, judgeKernelDriver, judgeNodes, judgeLibrary, judgeVisibleDevices,
          judgeToolkits, judgeHostCompiler, judgeFit, judgeTrial}) {
        Step step = link(facts);
        if (diagnosis.cause() != nullptr) step.cause.reset();
        diagnosis.steps.push_back(step);
    }
    return diagnosis;
}

std::string textOf(const Diagnosis& diagnosis) {
    std::string text;
    const char* mark = "ok";
    for (const Step& step : diagnosis.steps) {
        text += app::format("%-5s %-21s %s\n", step.cause ? "FAIL" : mark, step.name.c_str(),
                            printable(step.found).c_str());
        if (step.cause) mark = "-";
    }
    const Cause* cause = diagnosis.cause();
    text += cause != nullptr ? "\nCause: " + printable(cause->what) + "\nCure:\n"
                             : "\nCUDA works: a kernel was compiled and ran on the GPU.\n";
    if (cause != nullptr) {
        for (const std::string& line : cause->cure) text += "  " + printable(line) + "\n";
    }
    for (const std::string& note : diagnosis.notes) text += "Note: " + note + "\n";
    return text;
}

}  // namespace primer::doctor
