#include "driver/cuda_file.hpp"

#include <fstream>
#include <future>
#include <iostream>

#include "driver/ir/passes.hpp"
#include "driver/spellings.hpp"

namespace primer::emulator {
namespace {

class CudaFile {
public:
    CudaFile(const Clang& clang, std::string source, std::string object)
        : clang_(clang), source_(std::move(source)), object_(std::move(object)) {}

    void compile() {
        support::Outcome reading = readBothSides(strictness_, {});
        if (!reading.succeeded()) reading = readWithRemedies(reading);
        std::cerr << reading.err;
        if (!reading.succeeded()) throw BuildError(adviceOn(reading.err));
        if (!rules_.empty() && contentOf(deviceRules_) != contentOf(rules_))
            std::ofstream(rules_, std::ios::app) << contentOf(deviceRules_);

        auto pendingHost = std::async(std::launch::async, &CudaFile::editedHostCode, this);
        const DeviceCode device = compileDevice(clang_, contentOf(deviceCode_), layouts_);
        const std::string symbols = checkPtx(device.ptx, tools_.arguments.relocatable);
        ir::Module host = pendingHost.get();
        ir::embedPtx(host, device.ptx + '\0' + device.recipeForPlainPtx);
        host.globals.push_back("module asm " + ir::quoted(symbols));
        if (device.standIns.empty()) {
            compileIr(host.text(), object_);
        } else {
            const Words parts{tools_.scratch / "host.o", tools_.scratch / "stand-ins.o"};
            compileIr(host.text(), parts[0]);
            compileIr(device.standIns, parts[1]);
            tools_.step(Words{tools_.compiler, "-r", "-nostdlib", "-o", object_} + parts);
        }
        tools_.redirectLibraryCalls(object_, tools_.arguments.watchesHost());
    }

private:
    ir::Module editedHostCode() const {
        ir::Module host(contentOf(hostCode_));
        if (!tools_.arguments.quiet) std::cerr << ir::warningsOfArgumentOrder(host);
        if (tools_.arguments.check) {
            ir::noteIgnoredResults(host);
            ir::watchHostArrays(host);
        }
        return host;
    }

    void compileIr(const std::string& code, const std::string& object) const {
        tools_.step(clang_.forHostObject() +
                    Words{"-w", "-c", tools_.scratchFile("host.ll", code), "-o", object});
    }

    // The two run side by side. Most messages would be the same, so one side's are returned.
    support::Outcome readBothSides(const Words& sharedFlags, const Words& editedFiles) {
        const auto read = [&](const Words& side, const std::string& rules, const Words& output) {
            return clang_.runWithRuntimeHeader(
                side + sharedFlags,
                editedFiles + tools_.dependencyFlags(object_, rules) + output +
                    Words{"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", source_});
        };
        const Words roomForPtx{"-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null"};
        auto pending = std::async(std::launch::async, read, clang_.forHost(), rules_,
                                  roomForPtx + Words{"-o", hostCode_});
        const Words forCasts =
            splitAtSpaces("-Xclang -new-struct-path-tbaa -Xclang -fdump-record-layouts-simple");
        const support::Outcome device =
            read(clang_.forDevice(), deviceRules_, forCasts + Words{"-o", deviceCode_});
        layouts_ = device.out;
        const support::Outcome host = pending.get();
        return device.succeeded() ? host : device;
    }

    // nvcc accepts more than clang. Only a file that clang refuses pays for these.
    support::Outcome readWithRemedies(support::Outcome refusal) {
        // Only with -fgpu-rdc does clang take an `extern __shared__` that is no array.
        const Words flags = flagsIf(contains(refusal.err, "cannot be 'extern'"), "-fgpu-rdc");
        const Words edited = editFiles(refusal.err);
        if (!flags.empty() || !edited.empty()) refusal = readBothSides(strictness_ + flags, edited);

        // A constexpr host function may give a device variable its first value. -fgpu-defer-diag
        // overlooks such a call, and so shows whether a function that is used has a wrong one too.
        if (refusal.succeeded() || !contains(refusal.err, "__host__ function from __device__") ||
            !readBothSides(strictness_ + flags + Words{"-fgpu-defer-diag"}, edited).succeeded())
            return refusal;
        return readBothSides(flags, edited);
    }

    // The flags that give clang an edited copy of each of the program's files that needs one.
    Words editFiles(const std::string& errors) const {
        Words flags;
        const Words listing =
            clang_.withRuntimeHeader(clang_.forDevice()) + Words{"-MM", "-MT", "x", source_};
        for (const std::string& file : splitAtSpaces(tools_.capture(listing).out)) {
            const std::string text = contentOf(file);
            const std::string edited =
                withSpellingsForClang(text, linesOfSharedObjects(errors, file));
            if (edited == text) continue;
            const std::string copy = tools_.scratchFile(std::to_string(flags.size()), edited);
            flags = flags + Words{"-Xclang", "-remap-file", "-Xclang", file + ';' + copy};
        }
        return flags;
    }

    const Clang& clang_;
    const Toolchain& tools_ = clang_.tools;
    std::string source_;
    std::string object_;
    Words strictness_ =
        flagsIf(!tools_.arguments.relaxedConstexpr, "-Xclang -fno-cuda-host-device-constexpr");
    std::string hostCode_ = tools_.scratch / "host.ll";
    std::string deviceCode_ = tools_.scratch / "device.ll";
    std::string layouts_;  // of the structs in device code
    std::string rules_ = tools_.dependencyFileFor(object_);
    std::string deviceRules_ = rules_.empty() ? "" : tools_.scratch / "device.d";
};

}  // namespace

void compileCuda(const Clang& clang, const std::string& source, const std::string& object) {
    CudaFile(clang, source, object).compile();
}

}  // namespace primer::emulator
