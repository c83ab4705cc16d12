// Builds and runs a program with cpu-nvcc, in a folder of its own.
#pragma once

#include <stdexcept>
#include <string>

#include "app/files.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {

using Environment = decltype(support::Command::environment);

class StudentProgram {
public:
    StudentProgram() = default;

    // Builds `source` as a.cu.
    explicit StudentProgram(const std::string& source, Arguments flags = {}) {
        write("a.cu", source);
        flags.emplace_back("a.cu");
        build(flags);
    }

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

    void build(const Arguments& arguments) const {
        const support::Outcome built = cpuNvcc(arguments);
        if (!built.succeeded()) throw std::runtime_error("cpu-nvcc failed:\n" + built.err);
    }

    support::Outcome run(const Arguments& command = {"./a.out"},
                         Environment environment = {}) const {
        environment.emplace("PRIMER_PROFILE_JSON", "profile.json");
        environment.emplace("PRIMER_FAULTS_JSON", "faults.json");
        return support::run({command, environment, folder_.path(), 120});
    }

    support::Outcome buildAndRun(const Arguments& arguments) const {
        build(arguments);
        return run();
    }

    // Those of the last run.
    app::Json faults() const { return app::readJson(folder_ / "faults.json").at("faults"); }

private:
    support::ScratchFolder folder_;
};

inline support::Outcome runSource(const std::string& source, const Arguments& flags = {}) {
    return StudentProgram(source, flags).run();
}

}  // namespace primer::test
