#include "doctor/judge.hpp"

#include <algorithm>
#include <cctype>

#include "app/text.hpp"

namespace primer::doctor {
namespace {

Step describePlatform(const Platform& platform) {
    return {"platform", platform.architecture + ", " + platform.description +
                            (platform.glibc.empty() ? "" : ", glibc " + platform.glibc) +
                            (platform.jetson ? ", Jetson" : "") + (platform.wsl ? ", WSL" : "") +
                            (platform.container ? ", container" : "")};
}

// Things that do not stop CUDA from working, but can cause trouble later.
std::vector<std::string> notesOn(const Facts& facts) {
    const std::vector<Gpu>& gpus = facts.driver.gpus;
    if (gpus.empty() || facts.toolkits.empty()) return {};
    std::vector<std::string> notes = notesOnToolkit(facts);
    if (!std::is_sorted(gpus.begin(), gpus.end(),
                        [](const Gpu& a, const Gpu& b) { return a.bus < b.bus; })) {
        notes.emplace_back(
            "CUDA numbers these GPUs from fastest to slowest, but nvidia-smi numbers them by PCI "
            "bus. To make them agree, run: export CUDA_DEVICE_ORDER=PCI_BUS_ID");
    }
    return notes;
}

// A saved file comes from someone else, so it must not control the terminal or fake a line.
std::string printable(std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
    return text;
}

}  // namespace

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
    for (const auto judgeStep :
         {judgeAdapters, judgeKernelDriver, judgeNodes, judgeLibrary, judgeVisibleDevices,
          judgeToolkits, judgeHostCompiler, judgeFit, judgeTrial}) {
        Step step = judgeStep(facts);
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
    text += cause != nullptr ? "\nCause: " + printable(cause->what) + "\nFix:\n"
                             : "\nCUDA works: a kernel was compiled and ran on the GPU.\n";
    if (cause != nullptr) {
        for (const std::string& line : cause->fix) text += "  " + printable(line) + "\n";
    }
    for (const std::string& note : diagnosis.notes) text += "Note: " + printable(note) + "\n";
    return text;
}

}  // namespace primer::doctor
