#include "driver/side_check.hpp"

#include <algorithm>
#include <fstream>

#include "driver/nvcc_identity.hpp"
#include "driver/refusals.hpp"
#include "driver/thrust_folder.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace primer::emulator {
namespace {

constexpr const char* kDeviceSide = "--cuda-device-only";
constexpr const char* kHostSide = "--cuda-host-only";

// The -I and -D flags of the real build.
Words userFlagsFor(const Arguments& arguments) {
    Words flags = nvccMacros() + arguments.preprocessorFlags + thrustFlags();
    for (const std::string& flag : arguments.compilerFlags) {
        const std::string start = flag.substr(0, 2);
        if (flag.size() > 2 && (start == "-D" || start == "-U" || start == "-I"))
            flags.push_back(flag);
    }
    return flags;
}

class ClangReader {
public:
    ClangReader(const std::string& clang, const Arguments& arguments)
        : command_{clang,
                   "-x",
                   "cuda",
                   "-nocudainc",
                   "-nocudalib",
                   "--cuda-gpu-arch=sm_80",
                   "--cuda-path=" + headers_,
                   "-w",
                   "-std=" + arguments.standard},
          userFlags_(userFlagsFor(arguments)) {
        if (!arguments.relaxedConstexpr)
            command_ = command_ + Words{"-Xclang", "-fno-cuda-host-device-constexpr"};
    }

    const std::string& headers() const { return headers_; }

    support::Outcome preprocess(const std::string& source, const std::string& flag) const {
        return support::run(
            {command_ +
             Words{kDeviceSide, "-E", "-D__CUDACC__", "-DPRIMER_EMULATOR", flag, "-I", headers_,
                   "-include", headers_ + "/emulator/clang_prelude.h"} +
             userFlags_ + Words{source}});
    }

    // Parsing the preprocessed text makes each error's column point at a token that we can see.
    // Templates are parsed only when used, because nvcc does not look into the others either.
    std::vector<ClangError> errorsIn(const std::string& preprocessed, const char* side) const {
        const std::string file = scratch_ / "preprocessed.cu";
        if (!(std::ofstream(file, std::ios::binary) << preprocessed << std::flush))
            throw std::runtime_error("cannot write " + file);
        return readClangErrors(
            support::run({command_ + Words{side, "-fsyntax-only", "-fdelayed-template-parsing",
                                           "-undef", "-ferror-limit=0", "-fno-caret-diagnostics",
                                           "-fno-spell-checking", file}})
                .err);
    }

private:
    std::string headers_ = support::emulatorFolder() / "include";
    Words command_;
    Words userFlags_;
    support::ScratchFolder scratch_;
};

bool hasDeviceMembers(const OwnCode& code) {
    for (size_t at = 0; at < code.size(); ++at) {
        if (code[at] != "__device__" || code.has(code.statementAt(at), {"__host__"})) continue;
        const std::vector<Span> heads = code.headsAround(at);
        if (!heads.empty() && code.has(heads.front(), {"class", "struct"})) return true;
    }
    return false;
}

// nvcc reads device code with __CUDA_ARCH__ defined, and skips the functions that nothing calls.
// This second reading does the same. Only a file that seems wrong pays for it.
void dropUnreachable(std::vector<Refusal>& refusals, const ClangReader& clang,
                     const std::string& source) {
    const auto inDeviceCode = [](const Refusal& refusal) { return refusal.inDeviceCode; };
    if (std::none_of(refusals.begin(), refusals.end(), inDeviceCode)) return;

    const std::vector<ClangError> errors =
        clang.errorsIn(clang.preprocess(source, "-DPRIMER_REACHABLE_CODE_ONLY").out, kDeviceSide);
    const auto isUnreachable = [&](const Refusal& refusal) {
        const auto confirms = [&](const ClangError& error) {
            return error.place.text() == refusal.place.text() && error.isAboutSides();
        };
        return refusal.inDeviceCode && std::none_of(errors.begin(), errors.end(), confirms);
    };
    refusals.erase(std::remove_if(refusals.begin(), refusals.end(), isUnreachable), refusals.end());
}

}  // namespace

SideCheck checkSides(const std::string& source, const Arguments& arguments) {
    const std::optional<std::filesystem::path> program = support::findClang();
    if (!program) return {"", "clang is not installed (sudo apt install clang)"};

    const ClangReader clang(*program, arguments);
    const support::Outcome text = clang.preprocess(source, "-U__CUDA_ARCH__");
    if (!text.succeeded()) return {"", program->string() + " cannot read " + source};

    const OwnCode code(text.out, clang.headers());
    std::vector<ClangError> errors = clang.errorsIn(text.out, kDeviceSide);
    // Reading for the device finds every wrong call but one: host code's call of a member function.
    if (hasDeviceMembers(code)) {
        const std::vector<ClangError> more = clang.errorsIn(text.out, kHostSide);
        errors.insert(errors.end(), more.begin(), more.end());
    }
    std::vector<Refusal> refusals = findRefusals(code, errors, arguments.relaxedConstexpr);
    dropUnreachable(refusals, clang, source);
    SideCheck check;
    for (const Refusal& refusal : refusals) check.refusals += describe(refusal);
    return check;
}

}  // namespace primer::emulator
