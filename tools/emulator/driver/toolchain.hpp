// Runs the steps of a build, with the flags that all of them share.
#pragma once

#include "driver/arguments.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace primer::emulator {

// A reason to refuse a program, ready to be printed. It is empty if a step has printed its own.
struct BuildError : std::runtime_error {
    using runtime_error::runtime_error;
};

// What to write instead, for each kind of a compiler's `errors` that a CUDA programmer often meets.
std::string adviceOn(const std::string& errors);

// With these, the emulator sees host code's loads and stores. For clang, `gccVersion` is 0.
Words instrumentationFlags(int gccVersion);

struct Toolchain {
    // Throws if the host compiler does not run.
    explicit Toolchain(const Arguments& given);

    // Throws a BuildError.
    void step(const Words& command) const;

    // A step whose messages are returned, and not shown.
    support::Outcome capture(const Words& command) const;

    // What the host compiler prints for a flag such as -dumpversion.
    std::string askCompiler(const char* question) const;

    // Returns its path.
    std::string scratchFile(const std::string& name, const std::string& content) const;

    // Points an object's calls of C library functions at our versions. Unless it is watched, those
    // are only the clocks.
    void redirectLibraryCalls(const std::string& object, bool isWatched) const;

    Words hostDefaults() const;
    Words preprocessorFlags() const;

    // Where -MD writes the rule for `object`; empty without -MD or -MMD.
    std::string dependencyFileFor(const std::string& object) const;

    // The flags that write the rule for `object` into `file`, or with no file, to the output.
    Words dependencyFlags(const std::string& object, const std::string& file) const;

    const Arguments& arguments;
    std::string compiler;  // it compiles .cpp files, and links
    int gccVersion = 0;    // 0 if that is clang
    support::ScratchFolder scratch;
};

// Whether the contents of an object or an archive name a function such as clock().
bool usesHostClock(const std::string& object);

}  // namespace primer::emulator
