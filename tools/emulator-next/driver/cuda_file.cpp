#include "driver/cuda_file.hpp"

#include <fstream>
#include <future>
#include <iostream>

#include "driver/advice.hpp"
#include "driver/device_code.hpp"
#include "driver/instrumentation.hpp"
#include "driver/ir/passes.hpp"
#include "driver/spellings.hpp"

namespace primer::emulator {
namespace {

class CudaFile {
public:
    CudaFile(const Toolchain& tools, const Clang& clang, std::string source, std::string object)
        : tools_(tools), clang_(clang), source_(std::move(source)), object_(std::move(object)) {}

    void compile() const {
        // Only a file that clang refuses pays for the search for remedies.
        support::Outcome reading = readBothSides({});
        if (!reading.succeeded()) {
            const Words remedies = remediesFor(reading.err);
            if (!remedies.empty()) reading = readBothSides(remedies);
        }
        std::cerr << reading.err;
        if (!reading.succeeded()) {
            std::cerr << adviceOn(reading.err);
            throw StepFailed{};
        }
        if (!rules_.empty() && contentOf(deviceRules_) != contentOf(rules_))
            std::ofstream(rules_, std::ios::app) << contentOf(deviceRules_);

        const DeviceCode device = compileDevice(tools_, clang_, contentOf(deviceCode_));
        ir::Module host(contentOf(hostCode_));
        if (tools_.arguments.check) ir::noteIgnoredResults(host);
        ir::embedPtx(host, device.ptx);
        if (device.standIns.empty()) {
            compileIr(host.text(), object_);
        } else {
            const Words parts{tools_.scratch / "host.o", tools_.scratch / "stand-ins.o"};
            compileIr(host.text(), parts[0]);
            compileIr(device.standIns, parts[1]);
            tools_.step(Words{tools_.compiler.program, "-r", "-nostdlib", "-o", object_} + parts);
        }
        if (tools_.arguments.watched()) tools_.step(redirectLibraryCalls(object_));
    }

private:
    void compileIr(const std::string& code, const std::string& object) const {
        tools_.step(clang_.forHostObject() +
                    Words{"-w", "-c", tools_.scratchFile("host.ll", code), "-o", object});
    }

    // The two run side by side. Most messages would be the same, so one side's are returned.
    support::Outcome readBothSides(const Words& remedies) const {
        const Words toIr =
            remedies + Words{"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", source_, "-o"};
        const Words forHost = clang_.forHost() + tools_.dependencyFlags(object_, rules_) +
                              Words{"-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null"} +
                              toIr + Words{hostCode_};
        std::future<support::Outcome> pending = tools_.start(forHost);
        const support::Outcome device =
            tools_
                .start(clang_.forDevice() + tools_.dependencyFlags(object_, deviceRules_) + toIr +
                       Words{deviceCode_})
                .get();
        const support::Outcome host = pending.get();
        return device.succeeded() ? host : device;
    }

    // Flags under which clang accepts more of what nvcc does.
    Words remediesFor(const std::string& errors) const {
        Words flags;
        if (contains(errors, "cannot be 'extern'")) flags.emplace_back("-fgpu-rdc");
        const std::string ownFiles =
            tools_.start(clang_.forDevice() + Words{"-MM", "-MT", "x", source_}).get().out;
        for (const std::string& file : splitAtSpaces(ownFiles)) {
            const std::string text = contentOf(file);
            const std::string edited = withSpellingsForClang(text);
            if (edited == text) continue;
            const std::string copy = tools_.scratchFile(std::to_string(flags.size()), edited);
            flags = flags + Words{"-Xclang", "-remap-file", "-Xclang", file + ';' + copy};
        }
        return flags;
    }

    const Toolchain& tools_;
    const Clang& clang_;
    std::string source_;
    std::string object_;
    std::string hostCode_ = tools_.scratch / "host.ll";
    std::string deviceCode_ = tools_.scratch / "device.ll";
    std::string rules_ = tools_.dependencyFileFor(object_);
    std::string deviceRules_ = rules_.empty() ? "" : tools_.scratch / "device.d";
};

}  // namespace

void compileCuda(const Toolchain& tools, const Clang& clang, const std::string& source,
                 const std::string& object) {
    CudaFile(tools, clang, source, object).compile();
}

}  // namespace primer::emulator
