#include "driver/ignored_options.hpp"

namespace primer::emulator {
namespace {

// In these lists, each long name is followed by its short one.
// clang-format off
bool skipGpuTuning(OptionReader& in) {
    return in.flag({"--generate-line-info", "-lineinfo",
                    "--extra-device-vectorization", "-extra-device-vectorization",
                    "--restrict", "-restrict",
                    "--dlink-time-opt", "-dlto",
                    "--lto", "-lto",
                    "--no-compress", "-no-compress",
                    "--source-in-ptx", "-src-in-ptx",
                    "--keep-device-functions", "-keep-device-functions",
                    "--resource-usage", "-res-usage"}) ||
           in.option({"--gpu-code", "-code",
                      "--ptxas-options", "-Xptxas",
                      "--nvlink-options", "-Xnvlink",
                      "--maxrregcount", "-maxrregcount",
                      "--dopt", "-dopt",
                      "--Ofast-compile", "-Ofc",
                      "--compress-mode", "-compress-mode",
                      "-Xfatbin", "-Xcicc"});
}

// The emulator always behaves as these ask.
bool skipDefault(OptionReader& in) {
    return in.flag({"--link", "-link",
                    "--m64", "-m64",
                    "--extended-lambda", "-extended-lambda",
                    "--expt-extended-lambda", "-expt-extended-lambda",
                    "--allow-unsupported-compiler", "-allow-unsupported-compiler",
                    "--no-device-link", "-nodlink"}) ||
           in.option({"--cudart", "-cudart",
                      "--cudadevrt", "-cudadevrt",
                      "--static-global-template-stub", "-static-global-template-stub",
                      "--device-entity-has-hidden-visibility",
                      "-device-entity-has-hidden-visibility"});
}

bool skipMessageSetting(OptionReader& in) {
    return in.flag({"--Wno-deprecated-gpu-targets", "-Wno-deprecated-gpu-targets",
                    "--Wreorder", "-Wreorder",
                    "--Wdefault-stream-launch", "-Wdefault-stream-launch",
                    "--Wmissing-launch-bounds", "-Wmissing-launch-bounds",
                    "--Wext-lambda-captures-this", "-Wext-lambda-captures-this",
                    "--display-error-number", "-err-no",
                    "--no-display-error-number", "-no-err-no"}) ||
           in.option({"--Werror", "-Werror",
                      "--diag-suppress", "-diag-suppress",
                      "--diag-warn", "-diag-warn",
                      "--diag-error", "-diag-error",
                      "--optimization-info", "-opt-info",
                      "--ftemplate-backtrace-limit", "-ftemplate-backtrace-limit",
                      "-Xcudafe"});
}

// These are about how nvcc runs its own steps.
bool skipStepSetting(OptionReader& in) {
    return in.flag({"--keep", "-keep",
                    "--save-temps", "-save-temps",
                    "--objdir-as-tempdir", "-objtemp",
                    "--use-local-env", "-use-local-env"}) ||
           in.option({"--keep-dir", "-keep-dir",
                      "--split-compile", "-split-compile",
                      "--time", "-time",
                      "--threads"}) ||
           in.numberOption("-t");
}
// clang-format on

// Kernels are optimised whatever -O says, as under nvcc. -G turns that off.
bool skipOptimisationLevel(OptionReader& in) {
    if (!in.flag({"-O"})) return in.option({"--optimize", "-O"});
    in.flag({"0", "1", "2", "3"});
    return true;
}

}  // namespace

bool skipIgnoredOption(OptionReader& in) {
    return skipGpuTuning(in) || skipDefault(in) || skipMessageSetting(in) || skipStepSetting(in) ||
           skipOptimisationLevel(in);
}

}  // namespace primer::emulator
