// A source file built with the lab's harness, and its runs. Everything goes through the sandbox.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lab/running/answer.hpp"
#include "lab/running/problem.hpp"
#include "lab/running/run_report.hpp"
#include "lab/running/sandbox.hpp"
#include "lab/running/work_folder.hpp"

namespace primer::lab {

// No student can guess it.
uint64_t secretNumber();

// The names in the emulator's headers, which are all of the emulator that a program may use.
const std::set<std::string>& emulatorsWords();

// The compiled harness. For marking on the emulator it is only the glue, as the rest is a library.
struct Harness {
    enum class Purpose { Marking, Timing };

    // Throws if it does not compile, or if no kernel runs on the GPU.
    Harness(const Lab& forLab, const Sandbox& inSandbox, std::optional<Gpu> forGpu = std::nullopt,
            Purpose purpose = Purpose::Marking);

    const Lab& lab;
    const Sandbox& sandbox;
    std::optional<Gpu> gpu;  // with no sanitizer, if that does not work here
    bool times;
    uint64_t key = secretNumber();  // for files/cipher.hpp
    std::string object;
};

struct Run {
    Ending ending;
    std::optional<Values> outputs;
    RunReport report{};          // empty on a GPU
    TimingReport timing{};       // all zero unless it was timed
    std::string wideIntegers{};  // the bytes of the marked 64-bit integers, which doubles round
    std::string page{};          // HTML, if it was asked for
};

struct RunOptions {
    std::string tool{};  // on a GPU, one of compute-sanitizer's

    // On the emulator, which runs one problem at a time:
    std::optional<uint64_t> shuffleSeed{};
    std::optional<Cell> wrongCell{};  // to look for the cause of
    bool profiles = false;
    bool wantsPage = false;
    bool keepsGoing = false;  // past the checker's faults
    double extraSeconds = 0;
};

class Program {
public:
    // `flag` is for the compiler, and may be empty. Only a program built with --check reports.
    Program(const Harness& harness, const std::string& fileName, const Answer& answer,
            const std::string& flag = "");

    const Ending& compilation() const { return compilation_; }

    // Runs the problems one after another in one process. Gives a Run for each, all with the same
    // ending.
    std::vector<Run> run(const std::vector<const Problem*>& problems,
                         const RunOptions& options = {}) const;
    Run run(const Problem& problem, const RunOptions& options = {}) const;

    // Launches a kernel of the harness's own. If the program did not build, that is the ending.
    Ending tryDevice(const std::string& tool = "") const;

    static constexpr int kSanitizerExitCode = 86;

private:
    Job jobFor(const std::string& tool, size_t cases) const;

    const Harness& harness_;
    bool isChecked_;
    WorkFolder folder_;
    Ending compilation_;
};

}  // namespace primer::lab
