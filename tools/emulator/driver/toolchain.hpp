// Runs the steps of a build, with the flags that all of them share.
#pragma once

#include <filesystem>

#include "driver/arguments.hpp"
#include "driver/host_compiler.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace primer::emulator {

struct StepFailed {};  // the step has printed its own message

struct Toolchain {
    explicit Toolchain(const Arguments& given)
        : arguments(given), compiler(findHostCompiler(given.compiler)) {}

    // Throws StepFailed.
    void step(const Words& command) const;

    // A step whose messages are returned, and not shown.
    support::Outcome capture(const Words& command) const;

    // Returns its path.
    std::string scratchFile(const std::string& name, const std::string& content) const;

    Words hostDefaults() const;
    Words preprocessorFlags() const;

    // Where -MD writes the rule for `object`; empty without -MD or -MMD.
    std::string dependencyFileFor(const std::string& object) const;

    // The flags that write the rule for `object` into `file`, or with no file, to the output.
    Words dependencyFlags(const std::string& object, const std::string& file) const;

    const Arguments& arguments;
    HostCompiler compiler;
    support::ScratchFolder scratch;
};

}  // namespace primer::emulator
