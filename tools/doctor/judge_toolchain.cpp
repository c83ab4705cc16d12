// From the toolkit to the trial kernel.
#include <algorithm>
#include <filesystem>
#include <sstream>

#include "app/text.hpp"
#include "doctor/judge.hpp"

namespace primer::doctor {
namespace {

using Lines = std::vector<std::string>;

constexpr int kOldestToolkit = 10020;

struct VersionRange {
    int first;
    int last;
};

// The toolkits that can build machine code for a card.
VersionRange toolkitsFor(int capability) {
    constexpr int kStillSupported = 99000;
    if (capability < 30) return {0, 8000};
    if (capability < 35) return {0, 10020};
    if (capability < 50) return {0, 11080};
    if (capability < 75) return {0, 12090};
    if (capability < 80) return {10000, kStillSupported};
    if (capability < 89)
        return {capability == 80   ? 11000
                : capability == 86 ? 11010
                : capability == 87 ? 11040
                                   : 13000,
                kStillSupported};
    if (capability <= 90) return {11080, kStillSupported};
    if (capability == 100 || capability == 120) return {12080, kStillSupported};
    return {capability == 103 || capability == 121 ? 12090 : 13000, kStillSupported};
}

Lines putOnPath(const std::string& nvcc) {
    const std::string folder = std::filesystem::path(nvcc).parent_path();
    return {"$ export PATH=" + shellWord(folder) + ":$PATH",
            "Add that line to ~/.bashrc to keep it."};
}

// Prefers a toolkit that is already installed.
Lines getToolkit(const Facts& facts) {
    VersionRange wanted =
        toolkitsFor(facts.driver.gpus.empty() ? 75 : facts.driver.gpus.front().capability);
    wanted = {std::max(wanted.first, kOldestToolkit), std::min(wanted.last, facts.driver.cuda)};
    if (wanted.last < wanted.first) return installDriver(facts.platform);
    for (size_t i = 1; i < facts.toolkits.size(); ++i) {
        const Toolkit& other = facts.toolkits[i];
        if (other.version >= wanted.first && other.version <= wanted.last)
            return putOnPath(other.nvcc);
    }
    if (facts.platform.jetson) return {"$ sudo apt install nvidia-jetpack"};
    return {"Add NVIDIA's repository (https://developer.nvidia.com/cuda-downloads), then:",
            app::format("$ sudo apt install cuda-toolkit-%d-%d", wanted.last / 1000,
                        wanted.last % 1000 / 10),
            "$ export PATH=/usr/local/cuda-" + cudaText(wanted.last) + "/bin:$PATH",
            "With no root or no apt, see docs/install.md."};
}

Lines useGccUpTo(const Facts& facts, int newest) {
    const auto installed =
        std::find_if(facts.otherCompilers.begin(), facts.otherCompilers.end(),
                     [&](const Compiler& compiler) { return compiler.version <= newest; });
    const bool isInstalled = installed != facts.otherCompilers.end();
    const std::string name =
        shellWord(isInstalled ? installed->command : app::format("g++-%d", newest));
    Lines cure{"$ export CUDAHOSTCXX=" + name, "That is for CMake. By hand: nvcc -ccbin " + name};
    if (!isInstalled) cure.insert(cure.begin(), "$ sudo apt install " + name);
    return cure;
}

std::string firstError(const std::string& output) {
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        if (app::contains(app::lowerCase(line), "error")) return line;
    }
    return output.substr(0, output.find('\n'));
}

Cause compileFault(const Facts& facts) {
    const std::string& output = facts.trial.output;
    if (app::contains(output, "std_function.h")) {
        return {"system-headers", "This nvcc cannot compile this g++'s <functional>.",
                useGccUpTo(facts, facts.hostCompiler.version - 1)};
    }
    if (app::contains(output, "mathcalls.h") || app::contains(output, "exception specification")) {
        return {"system-headers",
                "This toolkit's maths headers clash with this system's newer C library.",
                {"Install a newer toolkit, or build in one of NVIDIA's containers:",
                 "$ docker run --gpus all -it nvidia/cuda:12.9.1-devel-ubuntu24.04"}};
    }
    return {"compile-failed", "nvcc cannot compile a small program: " + firstError(output),
            getToolkit(facts)};
}

}  // namespace

Step judgeToolkits(const Facts& facts) {
    Lines names;
    for (const Toolkit& toolkit : facts.toolkits) {
        names.push_back((toolkit.version > 0 ? cudaText(toolkit.version) : "no answer") + " at " +
                        toolkit.nvcc + (toolkit.onPath ? "" : " (off PATH)"));
    }
    Step step{"toolkits", listOrNone(names)};
    const std::vector<Gpu>& gpus = facts.driver.gpus;
    if (!gpus.empty() && toolkitsFor(gpus.front().capability).last < kOldestToolkit) {
        step.cause = cardTooOld();
    } else if (facts.toolkits.empty()) {
        step.cause = {"no-toolkit",
                      "The CUDA Toolkit is not installed. The driver alone has no nvcc.",
                      getToolkit(facts)};
    } else if (!facts.toolkits.front().onPath) {
        step.cause = {"toolkit-off-path", "The toolkit is installed, but nvcc is not on PATH.",
                      putOnPath(facts.toolkits.front().nvcc)};
    } else if (facts.toolkits.front().version < kOldestToolkit) {
        step.cause = {"toolkit-unusable",
                      "This nvcc does not answer, or is older than 10.2, which is not supported.",
                      getToolkit(facts)};
    }
    return step;
}

Step judgeHostCompiler(const Facts& facts) {
    const Compiler& compiler = facts.hostCompiler;
    const int newest = facts.toolkits.empty() ? 0 : facts.toolkits.front().newestGcc;
    Step step{
        "host compiler",
        (compiler.version > 0 ? app::format("%s %d", compiler.command.c_str(), compiler.version)
                              : "none") +
            (newest > 0 ? app::format("; nvcc takes up to g++ %d", newest) : "")};
    // Some distributions' nvcc picks an older g++ by itself, so the trial has the last word.
    if (facts.trial.compiled) return step;
    if (compiler.version == 0) {
        step.cause = {"no-compiler",
                      "nvcc needs a host compiler, and " + compiler.command + " does not run.",
                      {"$ sudo apt install g++"}};
    } else if (app::contains(facts.trial.output, "unsupported GNU version")) {
        step.cause = {"compiler-too-new",
                      app::format("g++ %d is too new for this nvcc.", compiler.version),
                      useGccUpTo(facts, newest > 0 ? newest : compiler.version - 1)};
    }
    return step;
}

Step judgeFit(const Facts& facts) {
    Step step{"toolkit, driver, card", "not all are there"};
    if (facts.toolkits.empty() || facts.driver.gpus.empty()) return step;
    const int toolkit = facts.toolkits.front().version;
    const int capability = facts.driver.gpus.front().capability;
    step.found = app::format("CUDA %s, driver for %s, -arch=sm_%d", cudaText(toolkit).c_str(),
                             cudaText(facts.driver.cuda).c_str(), capability);
    if (facts.trial.ran) return step;

    const VersionRange suitable = toolkitsFor(capability);
    if (toolkit > suitable.last) {
        step.cause = {"toolkit-too-new",
                      "This card was dropped after CUDA " + cudaText(suitable.last) + ".",
                      getToolkit(facts)};
    } else if (toolkit / 1000 > facts.driver.cuda / 1000) {
        step.cause = {"driver-too-old",
                      "The driver supports CUDA up to " + cudaText(facts.driver.cuda) +
                          ", and the toolkit is " + cudaText(toolkit) + ".",
                      installDriver(facts.platform)};
        const Lines older = getToolkit(facts);
        if (older != step.cause->cure) {
            step.cause->cure.emplace_back("Or keep the driver, and use an older toolkit:");
            step.cause->cure.insert(step.cause->cure.end(), older.begin(), older.end());
        }
    } else if (toolkit < suitable.first && facts.trial.compiled) {
        step.cause = {"toolkit-too-old",
                      "This card needs CUDA " + cudaText(suitable.first) + " or newer.",
                      getToolkit(facts)};
    }
    return step;
}

Step judgeTrial(const Facts& facts) {
    const Trial& trial = facts.trial;
    Step step{"trial kernel", trial.ran         ? "compiled and ran"
                              : trial.attempted ? "failed"
                                                : "not tried"};
    if (trial.ran) return step;
    const int capability = facts.driver.gpus.empty() ? 0 : facts.driver.gpus.front().capability;
    const Lines buildForCard{
        app::format("$ nvcc -arch=sm_%d program.cu", capability),
        app::format("$ cmake -B build -DCMAKE_CUDA_ARCHITECTURES=%d", capability),
        "Check that NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS name no other architecture."};
    if (trial.hung) {
        step.cause = {
            "trial-hangs",
            std::string(trial.compiled ? "The trial kernel" : "nvcc") + " did not finish in time.",
            {"On a slow or busy machine, just try again:", "$ doctor"}};
    } else if (!trial.compiled) {
        step.cause = compileFault(facts);
    } else if (trial.error == 209) {
        step.cause = {"no-code-for-gpu", "The program holds no code for this GPU.", buildForCard};
    } else if (trial.error == 222) {
        step.cause = {"ptx-too-new",
                      "The toolkit's PTX is newer than the driver can compile. Machine code needs "
                      "no compiling.",
                      buildForCard};
    } else {
        step.cause = {"launch-failed",
                      "The trial kernel failed: " + firstError(trial.output),
                      {"See whether another process holds the GPU or its memory:", "$ nvidia-smi"}};
    }
    return step;
}

}  // namespace primer::doctor
