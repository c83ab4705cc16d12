#include <glob.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <set>
#include <sstream>

#include "app/files.hpp"
#include "app/text.hpp"
#include "doctor/gather.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace primer::doctor {
namespace {

using std::filesystem::path;
using support::environmentVariable;

// <functional> and <cmath> are where mismatched compilers and C libraries break.
constexpr const char* kTrialSource = R"(#include <cmath>
#include <cstdio>
#include <functional>
__global__ void answer(int* result) { *result = 42; }
int main() {
    int* onDevice = nullptr;
    int result = 0;
    cudaError_t error = cudaMalloc(&onDevice, sizeof(int));
    if (!error) {
        answer<<<1, 1>>>(onDevice);
        error = cudaGetLastError();
    }
    if (!error) error = cudaMemcpy(&result, onDevice, sizeof(int), cudaMemcpyDeviceToHost);
    std::printf("%d %s", error, error ? cudaGetErrorName(error) : result == 42 ? "ran" : "wrong result");
}
)";

std::vector<path> matching(const std::string& pattern) {
    glob_t found{};
    glob(pattern.c_str(), 0, nullptr, &found);
    std::vector<path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    return paths;
}

std::string ask(const std::string& program, const char* flag) {
    return support::run({{program, flag}, {}, {}, 1.5}).out;
}

// The number after each `marker` in `text`.
std::vector<int> numbersAfter(const std::string& text, const std::string& marker) {
    std::set<int> numbers;
    for (size_t at = text.find(marker); at != std::string::npos; at = text.find(marker, at + 1)) {
        numbers.insert(std::atoi(text.c_str() + at + marker.size()));
    }
    numbers.erase(0);
    return {numbers.begin(), numbers.end()};
}

Toolkit describeToolkit(const path& nvcc, bool isOnPath) {
    Toolkit toolkit{nvcc, isOnPath, 0, 0, {}};
    const std::string version = ask(nvcc, "--version");
    const size_t release = version.find("release ");
    int major = 0;
    int minor = 0;
    if (release == std::string::npos ||
        std::sscanf(version.c_str() + release, "release %d.%d", &major, &minor) != 2)
        return toolkit;
    toolkit.version = 1000 * major + 10 * minor;
    toolkit.architectures =
        numbersAfter(ask(nvcc, major >= 12 ? "--list-gpu-code" : "--help"), "sm_");

    const path root = std::filesystem::canonical(nvcc).parent_path().parent_path();
    for (const char* folder :
         {"include", "targets/x86_64-linux/include", "targets/aarch64-linux/include"}) {
        const std::vector<int> limits = numbersAfter(
            app::readFileIfPresent(root / folder / "crt/host_config.h"), "#if __GNUC__ > ");
        if (!limits.empty()) toolkit.newestGcc = limits.back();
    }
    return toolkit;
}

std::string chosenHostCompiler() {
    return environmentVariable("NVCC_CCBIN").empty() ? environmentVariable("CUDAHOSTCXX")
                                                     : environmentVariable("NVCC_CCBIN");
}

}  // namespace

std::vector<Toolkit> findToolkits() {
    std::vector<path> candidates = support::findOnPath("nvcc");
    const size_t countOnPath = candidates.size();
    for (const std::string& root :
         {environmentVariable("CUDA_HOME"), environmentVariable("CUDA_PATH"),
          std::string("/usr/local/cuda*"), std::string("/opt/cuda*")}) {
        if (root.empty()) continue;
        for (const path& nvcc : matching(root + "/bin/nvcc")) candidates.push_back(nvcc);
    }
    std::set<path> seen;
    std::vector<std::future<Toolkit>> answers;
    for (size_t i = 0; i < candidates.size(); ++i) {
        std::error_code broken;
        const path real = std::filesystem::canonical(candidates[i], broken);
        if (!broken && seen.insert(real).second)
            answers.push_back(
                std::async(std::launch::async, describeToolkit, candidates[i], i < countOnPath));
    }
    std::vector<Toolkit> toolkits;
    toolkits.reserve(answers.size());
    for (auto& answer : answers) toolkits.push_back(answer.get());
    if (countOnPath == 0) {
        std::stable_sort(toolkits.begin(), toolkits.end(),
                         [](const Toolkit& a, const Toolkit& b) { return a.version > b.version; });
    }
    return toolkits;
}

void findCompilers(Facts& facts) {
    const std::string command = chosenHostCompiler().empty() ? "g++" : chosenHostCompiler();
    facts.hostCompiler = {command, std::atoi(ask(command, "-dumpversion").c_str())};
    for (int version = 30; version >= 5; --version) {
        const std::string name = "g++-" + std::to_string(version);
        if (!support::findOnPath(name).empty()) facts.otherCompilers.push_back({name, version});
    }
}

std::vector<std::string> nvccFor(const Toolkit& toolkit, const Gpu& gpu) {
    std::vector<std::string> command{toolkit.nvcc};
    if (std::count(toolkit.architectures.begin(), toolkit.architectures.end(), gpu.capability) > 0)
        command.push_back("-arch=sm_" + std::to_string(gpu.capability));
    if (!chosenHostCompiler().empty()) command.push_back("-ccbin=" + chosenHostCompiler());
    return command;
}

Trial runTrial(const Facts& facts, double seconds) {
    const auto start = std::chrono::steady_clock::now();
    const support::ScratchFolder folder;
    app::writeFile(folder / "trial.cu", kTrialSource);
    support::Command compile{nvccFor(facts.toolkits.front(), facts.driver.gpus.front()),
                             {{"TMPDIR", folder.path().string()}},
                             folder.path(),
                             seconds};
    compile.arguments.insert(compile.arguments.end(), {"trial.cu", "-o", "trial"});

    Trial trial;
    trial.attempted = true;
    support::Outcome outcome = support::run(compile);
    trial.compiled = outcome.succeeded();
    if (trial.compiled) {
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
        outcome = support::run(
            {{folder / "trial"}, {{"CUDA_CACHE_DISABLE", "1"}}, {}, seconds - spent.count()});
        trial.error = std::atoi(outcome.out.c_str());
        trial.ran = outcome.succeeded() && outcome.out == "0 ran";
    }
    trial.hung = outcome.end == support::Outcome::End::TimedOut;
    trial.output = (outcome.out + outcome.err).substr(0, 4000);
    return trial;
}

}  // namespace primer::doctor
