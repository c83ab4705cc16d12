// Compiles and runs a small kernel, which is the only sure test that CUDA works.
#include <chrono>
#include <cstdlib>

#include "app/files.hpp"
#include "doctor/gather.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace primer::doctor {
namespace {

// It includes <functional> and <cmath> because they fail if g++ or glibc does not suit nvcc.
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

}  // namespace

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
