#include "gpu_finder/toolkits.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <set>

#include "app/files.hpp"
#include "support/installation.hpp"
#include "support/nvcc_search.hpp"
#include "support/process.hpp"

namespace primer::gpu_finder {
namespace {

namespace fs = std::filesystem;

std::string askNvcc(const support::Nvcc& nvcc, const char* question) {
    support::Command command{{nvcc.program}, {}, {}, 1.5};
    command.arguments.insert(command.arguments.end(), nvcc.flags.begin(), nvcc.flags.end());
    command.arguments.emplace_back(question);
    return support::run(command).out;
}

// The number after each `marker` in `text`, from the smallest to the largest.
std::vector<int> numbersAfter(const std::string& text, const std::string& marker) {
    std::set<int> numbers;
    for (size_t at = text.find(marker); at != std::string::npos; at = text.find(marker, at + 1)) {
        numbers.insert(std::atoi(text.c_str() + at + marker.size()));
    }
    numbers.erase(0);
    return {numbers.begin(), numbers.end()};
}

int versionOf(const support::Nvcc& nvcc) {
    const std::string text = askNvcc(nvcc, "--version");
    const size_t release = text.find("release ");
    int major = 0;
    int minor = 0;
    if (release == std::string::npos ||
        std::sscanf(text.c_str() + release, "release %d.%d", &major, &minor) != 2)
        return 0;
    return 1000 * major + 10 * minor;
}

// The toolkit's own header holds the check that refuses a newer g++.
int newestGccOf(const support::Nvcc& nvcc) {
    const fs::path root = fs::canonical(nvcc.program).parent_path().parent_path();
    for (const char* folder :
         {"include", "targets/x86_64-linux/include", "targets/aarch64-linux/include"}) {
        const std::vector<int> limits = numbersAfter(
            app::readFileIfPresent(root / folder / "crt/host_config.h"), "#if __GNUC__ > ");
        if (!limits.empty()) return limits.back();
    }
    return 0;
}

bool isOnPath(const support::Nvcc& nvcc) {
    const std::vector<fs::path> onPath = support::findOnPath("nvcc");
    std::error_code ignored;
    return std::any_of(onPath.begin(), onPath.end(), [&](const fs::path& program) {
        return fs::equivalent(program, nvcc.program, ignored);
    });
}

Toolkit describeToolkit(const support::Nvcc& nvcc) {
    Toolkit toolkit;
    toolkit.nvcc = nvcc.program;
    toolkit.onPath = isOnPath(nvcc);
    if (nvcc.place == "CUDACXX" || nvcc.place == "CUDAToolkit_ROOT") toolkit.chosenBy = nvcc.place;
    toolkit.flags = nvcc.flags;
    toolkit.version = versionOf(nvcc);
    if (toolkit.version == 0) return toolkit;

    const char* listsArchitectures = toolkit.version >= 12000 ? "--list-gpu-code" : "--help";
    toolkit.architectures = numbersAfter(askNvcc(nvcc, listsArchitectures), "sm_");
    toolkit.newestGcc = newestGccOf(nvcc);
    return toolkit;
}

}  // namespace

bool Toolkit::buildsFor(int capability) const {
    return std::count(architectures.begin(), architectures.end(), capability) > 0;
}

std::vector<Toolkit> findToolkits() {
    // All are asked at once, so that several that hang cost no more time than one.
    std::vector<std::future<Toolkit>> answers;
    for (const support::Nvcc& nvcc : support::findNvccs())
        answers.push_back(std::async(std::launch::async, describeToolkit, nvcc));
    std::vector<Toolkit> toolkits;
    toolkits.reserve(answers.size());
    for (auto& answer : answers) toolkits.push_back(answer.get());
    return toolkits;
}

std::string chosenHostCompiler() {
    const std::string ccbin = support::environmentVariable("NVCC_CCBIN");
    return ccbin.empty() ? support::environmentVariable("CUDAHOSTCXX") : ccbin;
}

std::vector<std::string> nvccFor(const Toolkit& toolkit, const Gpu& gpu) {
    std::vector<std::string> command{toolkit.nvcc};
    command.insert(command.end(), toolkit.flags.begin(), toolkit.flags.end());
    if (toolkit.buildsFor(gpu.capability))
        command.push_back("-arch=sm_" + std::to_string(gpu.capability));
    if (!chosenHostCompiler().empty()) command.push_back("-ccbin=" + chosenHostCompiler());
    return command;
}

}  // namespace primer::gpu_finder
