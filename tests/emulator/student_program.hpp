// Builds and runs a program with cpu-nvcc, in a folder of its own.
#pragma once

#include <stdexcept>
#include <string>

#include "app/files.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {

class StudentProgram {
public:
    const support::ScratchFolder& folder() const { return folder_; }
    void write(const std::string& name, const std::string& text) const {
        app::writeFile(folder_ / name, text);
    }

    support::Outcome cpuNvcc(Arguments arguments) const {
        arguments.insert(arguments.begin(), "cpu-nvcc");
        support::Command command = commandFor(arguments);
        command.folder = folder_.path();
        return support::run(command);
    }

    support::Outcome run(const std::string& program = "a.out") const {
        return support::run(
            {{folder_ / program}, {{"PRIMER_PROFILE_JSON", "profile.json"}}, folder_.path(), 120});
    }

    support::Outcome buildAndRun(const Arguments& arguments) const {
        const support::Outcome built = cpuNvcc(arguments);
        if (!built.succeeded()) throw std::runtime_error("cpu-nvcc failed:\n" + built.err);
        return run();
    }

private:
    support::ScratchFolder folder_;
};

inline support::Outcome runSource(const std::string& source, Arguments flags = {}) {
    const StudentProgram program;
    program.write("a.cu", source);
    flags.emplace_back("a.cu");
    return program.buildAndRun(flags);
}

}  // namespace primer::test
