#include "driver/preprocess.hpp"

#include <algorithm>
#include <fstream>

#include "driver/included_files.hpp"
#include "driver/nvcc_identity.hpp"
#include "driver/thrust_folder.hpp"
#include "support/installation.hpp"

namespace primer::emulator {
namespace {

struct Reading {
    std::string text;
    IncludedFiles files;
};

Reading readWith(const Toolchain& tools, const std::string& source, const Words& flags) {
    const std::string output = tools.scratch / "preprocessed.ii";
    tools.step(cudaPreprocessor(tools) + flags + Words{source, "-o", output});
    Reading reading{contentOf(output), {}};
    reading.files = readIncludedFiles(reading.text, tools.arguments.systemFolders);
    refuseNeighboursOfThrust(reading.files);
    return reading;
}

bool mentionsArchitecture(const Arguments& arguments, const IncludedFiles& files) {
    const auto mentions = [](const std::string& text) {
        return text.find("__CUDA_ARCH__") != std::string::npos;
    };
    return mentions(commandLine(arguments.preprocessorFlags + arguments.compilerFlags)) ||
           std::any_of(files.own.begin(), files.own.end(),
                       [&](const std::string& file) { return mentions(contentOf(file)); });
}

// The flags that give the host the libraries of lines such as `#if __CUDA_ARCH__ >= 700`,
// `#include <mma.h>`.
Words includesOfDeviceAlone(const IncludedFiles& host, const IncludedFiles& device) {
    std::set<std::string> placesOfHost;
    for (const LibraryInclude& include : host.libraries) placesOfHost.insert(include.place());
    Words flags;
    for (const LibraryInclude& include : device.libraries) {
        if (placesOfHost.count(include.place()) == 0)
            flags = flags + Words{"-include", include.nameAsWritten()};
    }
    return flags;
}

}  // namespace

Words cudaPreprocessor(const Toolchain& tools) {
    const Arguments& arguments = tools.arguments;
    const std::filesystem::path headers = support::emulatorFolder() / "include";
    Words command = tools.compilerWith({"-std=" + arguments.standard}) +
                    Words{"-E",       "-D__CUDACC__",
                          "-include", headers / "cuda_runtime.h",
                          "-include", headers / "emulator/sides.h"} +
                    tools.preprocessorFlags();
    if (arguments.check) command.emplace_back("-DPRIMER_EMULATOR_CHECK");
    if (arguments.keepGoing) command.emplace_back("-DPRIMER_EMULATOR_KEEP_GOING");
    if (arguments.profile) command.emplace_back("-DPRIMER_EMULATOR_PROFILE");
    return command + Words{"-x", "c++"};
}

MergedSides preprocessCuda(const Toolchain& tools, const std::string& source,
                           const std::string& object) {
    const std::string rules = tools.dependencyFileFor(object);
    Reading host = readWith(tools, source, tools.dependencyFlags(object, rules));
    if (!mentionsArchitecture(tools.arguments, host.files)) return {std::move(host.text)};

    const std::string deviceRules = rules.empty() ? "" : tools.scratch / "device.d";
    Reading device =
        readWith(tools, source,
                 Words{deviceArchitectureMacro()} + tools.dependencyFlags(object, deviceRules));
    if (!rules.empty() && device.files.own != host.files.own)
        std::ofstream(rules, std::ios::app) << contentOf(deviceRules);

    const Words includes = includesOfDeviceAlone(host.files, device.files);
    if (!includes.empty()) host = readWith(tools, source, includes + Words{"-w"});
    host.files.own.merge(device.files.own);
    return mergeSides(host.text, std::move(device.text), host.files.own);
}

}  // namespace primer::emulator
