// A lab, as its lab.json describes it. docs/lab-format.md is the reference.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lab/content/counts.hpp"
#include "lab/content/element_type.hpp"
#include "lab/content/ranges.hpp"
#include "lab/files/glue.hpp"
#include "primer/compare.hpp"

namespace primer::lab {

constexpr int kLabSchema = 1;
constexpr uint64_t kMaxTextBytes = 256 << 10;  // of a source file or a page

// How large a problem may be, and what the programs that handle it may then use.
struct SizeLimits {
    uint64_t elements;     // in all its arrays
    uint64_t memoryBytes;  // of a program on the host
    uint64_t fileBytes;
};

// A case must fit in Gradescope's 768 MB.
constexpr SizeLimits kCaseLimits{1 << 20, 512 << 20, 64 << 20};
constexpr SizeLimits kBenchLimits{1 << 26, uint64_t{4} << 30, 1 << 30};

// How far a value may be from the right one.
struct Tolerance {
    double absolute = 0;  // "tolerance" in lab.json; above 1, it grows with the right value
    double relative = 0;

    bool allows(double actual, double wanted) const {
        if (std::isinf(wanted)) return actual == wanted;
        const double size = std::abs(wanted);
        return isClose(actual, wanted, std::max(absolute * std::max(1.0, size), relative * size));
    }
};

// A number or, if `argument` is set, the value of the earlier argument at that position.
struct Amount {
    double number = 0;
    std::optional<size_t> argument{};
};

// Both ends are included.
struct Range {
    Amount least;
    Amount most;
};

struct Argument {
    enum class Use { Value, In, Out, InOut };

    std::string name;
    const ElementType* type = nullptr;
    Use use = Use::Value;
    std::vector<Amount> shape;
    std::optional<Range> random;
    harness::Memory memory = harness::Memory::Host;
    bool isGenerated = false;     // by generate.cpp; an array may then have no shape
    bool hasCustomCheck = false;  // by check.cpp
    bool isSetting = false;       // a value for shapes and generate.cpp, which is not passed

    bool isArray() const { return use != Use::Value; }
    bool isOnHost() const { return isArray() && memory != harness::Memory::Device; }
    bool isInput() const { return use == Use::In || use == Use::InOut; }
    bool isResult() const { return use == Use::Out || use == Use::InOut; }
};

struct Limit {
    const Count* count;
    bool isCeiling;
    double bound;
};

// A part of the task with marks of its own. A lab that names no stages has one with no name.
struct Stage {
    std::string name;
    std::string function;
    std::vector<size_t> parameters;  // positions among the lab's arguments
    std::vector<size_t> results;     // those of them that are marked

    std::string titleOf(const std::string& part) const {
        return name.empty() ? part : name + ": " + part;
    }
    bool takes(size_t argument) const { return isAmong(argument, parameters); }
    bool marks(size_t argument) const { return isAmong(argument, results); }
};

struct Case {
    std::string name;
    int points = 0;
    std::map<size_t, Range> values;  // by the argument's position
    std::vector<Limit> limits;
    std::optional<size_t> seedArgument;  // the results must change with it, and with nothing else
    size_t stage = 0;
    size_t position = 0;  // in lab.json, where withheld cases count too
    bool isHidden = false;
};

// An answer earns `points` if it has at least `ratio` times the speed of the lab's solution.
struct SpeedBand {
    double ratio;
    int points;
};

// What the solution reached on its author's card. A handout has no solution to time.
struct StatedRate {
    double rate;
    std::string gpu;
};

// The large problem on which answers are timed.
struct Bench {
    Case problem;
    std::vector<Amount> flops;  // factors of the operations in a call; none if bytes count instead
    std::optional<StatedRate> stated;
    std::vector<SpeedBand> bands;  // from the slowest

    const char* unit() const { return flops.empty() ? "GB/s" : "GFLOP/s"; }
    int pointsFor(double ratio) const;
};

struct Lab {
    std::filesystem::path folder;
    std::string name;
    std::string title;
    int order = 0;
    Tolerance tolerance;
    double seconds = 0;
    bool allowsHostWork = false;
    std::vector<std::string> libraries;  // names of functions; * stands for any letters
    std::vector<Argument> arguments;
    std::vector<Stage> stages;
    std::vector<Case> cases;
    std::vector<Case> withheldCases;        // in a handout: the hidden ones, which cannot be run
    std::vector<std::string> otherSources;  // compiled and linked with the answer's main file
    std::map<std::string, std::string> advice;  // by diagnosis
    std::optional<Bench> bench;
    SizeLimits sizeLimits = kCaseLimits;

    // Of earlier versions of this lab, whose marks folders `lab grade` may go on with.
    std::vector<std::string> earlierFingerprints;

    // Likely mistakes in lab.json that do not stop it from being used, each as a sentence.
    std::vector<std::string> warnings;

    std::string sourceName() const { return name + ".cu"; }
    int points() const { return sumOf(cases, &Case::points); }
    int speedPoints() const { return bench ? bench->pointsFor(HUGE_VAL) : 0; }
    bool hasGenerator() const { return anyOf(arguments, &Argument::isGenerated); }
    bool hasCustomCheck() const { return anyOf(arguments, &Argument::hasCustomCheck); }

    // Whether host code may have this function, such as "thrust::sort", do work on the device.
    bool allowsLibraryCall(const std::string& function) const;

    // "void saxpy(int n, float a, const float* x, float* y)"
    std::string signature(const Stage& stage) const;
};

constexpr const char* kGeneratorFile = "generate.cpp";
constexpr const char* kCheckFile = "check.cpp";

// Throws UsageError, with the key and the fault, unless the folder holds a sound lab.json.
Lab loadLab(const std::filesystem::path& folder);

// For an author's commands. The others only warn, since a class may be using the lab already.
void refuseWarnings(const Lab& lab);

// As students know it. The first is number 1.
std::string hiddenCaseName(size_t number);

}  // namespace primer::lab
