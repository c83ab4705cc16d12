// A temporary folder of made-up programs, and an environment that names no real toolkit.
#pragma once

#include <cstdlib>
#include <map>
#include <optional>
#include <string>

#include "app/files.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {

namespace fs = std::filesystem;

class FakeMachine : public testing::Test {
protected:
    FakeMachine() {
        for (const char* name : {"CUDACXX", "CUDAToolkit_ROOT", "CUDA_PATH", "CUDA_HOME",
                                 "CUDAARCHS", "CUDAHOSTCXX", "NVCC_CCBIN", "CMAKE_PREFIX_PATH"})
            setVariable(name, std::nullopt);
    }
    ~FakeMachine() override {
        for (const auto& [name, value] : original_) apply(name, value);
    }

    // Lasts until the end of the test. No value removes the variable.
    void setVariable(const std::string& name, const std::optional<std::string>& value) {
        const char* old = std::getenv(name.c_str());
        original_.emplace(name, old != nullptr ? std::optional<std::string>(old) : std::nullopt);
        apply(name, value);
    }

    std::string pathOf(const std::string& name) const { return folder_ / name; }

    std::string write(const std::string& name, const std::string& content) const {
        fs::create_directories((folder_ / name).parent_path());
        app::writeFile(folder_ / name, content);
        return pathOf(name);
    }

    std::string writeScript(const std::string& name, const std::string& commands) const {
        fs::permissions(write(name, "#!/bin/sh\n" + commands + "\n"), fs::perms::owner_all);
        return pathOf(name);
    }

    // It gives its version and its one architecture, whatever it is asked.
    std::string writeNvcc(const std::string& toolkit, int architecture) const {
        return writeScript(toolkit + "/bin/nvcc",
                           "echo release 12.4, sm_" + std::to_string(architecture));
    }

private:
    static void apply(const std::string& name, const std::optional<std::string>& value) {
        if (value) {
            setenv(name.c_str(), value->c_str(), 1);
        } else {
            unsetenv(name.c_str());
        }
    }

    support::ScratchFolder folder_;
    std::map<std::string, std::optional<std::string>> original_;
};

}  // namespace primer::test
