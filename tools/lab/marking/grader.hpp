// Marks any number of submissions to one lab, all on the same inputs.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lab/marking/exam.hpp"
#include "lab/marking/timekeeper.hpp"
#include "lab/running/parallel.hpp"

namespace primer::lab {

enum class GpuUse { Never, IfPresent, Required };

struct Conditions {
    uint64_t seed = 0;
    GpuUse gpu = GpuUse::Never;
    Isolation isolation = Isolation::None;
    std::vector<fs::path> secrets{};   // besides the labs themselves
    unsigned threads = usableCores();  // for working out the right answers
    bool overlaps = false;  // that work with the first build; `mark` then throws the lab's errors
};

constexpr uint64_t kMaxSeed = 999'999'999'999'999;  // exact in any reader of JSON

// Short enough to type again.
uint64_t freshSeed();

class Grader {
public:
    Grader(const Lab& lab, const Conditions& conditions);

    // Several threads may call this at once. Throws std::runtime_error if the answer cannot be
    // marked through no fault of the student's.
    Marks mark(const Answer& answer, unsigned threads) const;

    // Quicker than `mark`, and on the emulator alone. Nothing if every case passes.
    std::optional<Finding> firstFinding(const Answer& answer) const {
        return firstFindingOnEmulator(harness_, exam_, answer);
    }

    // With the same sandbox and GPU. Null if no GPU is in use, or if the lab has no bench.
    std::unique_ptr<Timekeeper> timekeeper(unsigned threads) const;

    std::vector<std::string> checkedOn() const;
    const Exam& exam() const { return exam_; }

    // The emulator's page for one case. Empty if the answer does not build, or does not finish.
    std::string pageOf(const Answer& answer, size_t caseIndex) const;

private:
    void setUpGpu(GpuUse use);

    Lab lab_;
    uint64_t seed_;
    Sandbox sandbox_;
    Harness harness_;
    Exam exam_;
    std::optional<Harness> gpuHarness_;
};

}  // namespace primer::lab
