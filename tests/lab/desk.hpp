// A folder to run lab in, and answers to the saxpy lab.
#pragma once

#include <stdexcept>
#include <string>

#include "app/files.hpp"
#include "app/text.hpp"
#include "lab/content/files.hpp"
#include "lab/content/text.hpp"
#include "support/installation.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {

namespace fs = std::filesystem;

inline const fs::path kLabs = PRIMER_SOURCE_DIR "/labs";

class Desk {
public:
    fs::path operator/(const fs::path& name) const { return folder_ / name; }

    void write(const fs::path& name, const std::string& text) const {
        fs::create_directories((folder_ / name).parent_path());
        app::writeFile(folder_ / name, text);
    }
    std::string read(const fs::path& name) const { return app::readFile(folder_ / name, 1 << 24); }

    support::Command command(Arguments arguments) const {
        arguments.insert(arguments.begin(), "lab");
        support::Command result = commandFor(arguments);
        result.folder = folder_.path();
        return result;
    }

    support::Outcome lab(const Arguments& arguments) const {
        return support::run(command(arguments));
    }

    app::Json json(Arguments arguments) const {
        arguments.emplace_back("--json");
        return app::Json::parse(lab(arguments).out);
    }

    // Runs another program in a subfolder, with this build's programs last on PATH.
    support::Outcome run(const Arguments& arguments, const fs::path& subfolder = "") const {
        return support::run({arguments,
                             {{"PATH", support::environmentVariable("PATH") + ":" PRIMER_BIN_DIR}},
                             folder_ / subfolder});
    }

private:
    support::ScratchFolder folder_;
};

inline testing::AssertionResult exits(const support::Outcome& outcome, int code,
                                      const std::string& saying = "") {
    if (outcome.code == code) return has(outcome.out + outcome.err, saying);
    return testing::AssertionFailure() << "exit " << outcome.code << "\n"
                                       << outcome.out << outcome.err;
}

inline std::string edited(const std::string& text, const std::string& part,
                          const std::string& replacement) {
    if (!app::contains(text, part)) throw std::logic_error("there is no \"" + part + "\" to edit");
    return lab::replaced(text, part, replacement);
}

inline std::string saxpyFile(const std::string& name = "solution.cu") {
    return lab::readText(kLabs / "saxpy" / name);
}

// The solution, with `code` run on the host before the launch.
inline std::string saxpyThatFirst(const std::string& code, const std::string& headers = "") {
    return "#include <unistd.h>\n#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n" +
           headers + "\n" + edited(saxpyFile(), "const int threads", code + "\nconst int threads");
}

// A copy of saxpy with one case and a short time limit, so that each submission is quick.
inline void writeQuickLab(const Desk& desk, const fs::path& folder = "quick") {
    fs::create_directories((desk / folder).parent_path());
    fs::copy(kLabs / "saxpy", desk / folder, fs::copy_options::recursive);
    app::Json json = app::readJson(kLabs / "saxpy/lab.json");
    json["seconds"] = 1;
    json["cases"] = app::Json::parse(R"([{"name": "only", "points": 5, "values": {"n": 1000}}])");
    desk.write(folder / "lab.json", json.dump());
}

// Skipped where bubblewrap cannot run; with PRIMER_REQUIRE_SANDBOX=1, failed.
#define SKIP_WITHOUT_BUBBLEWRAP()                                                            \
    if (support::environmentVariable("PRIMER_REQUIRE_SANDBOX") != "1" &&                     \
        !support::run(                                                                       \
             {{"bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"}}) \
             .succeeded())                                                                   \
    GTEST_SKIP() << "bubblewrap cannot run here"

inline app::Json studentIn(const app::Json& grading, const std::string& name) {
    for (const app::Json& student : grading.at("students")) {
        if (student["student"] == name) return student;
    }
    throw std::runtime_error("no student " + name + " in " + grading.dump(2));
}

}  // namespace primer::test
