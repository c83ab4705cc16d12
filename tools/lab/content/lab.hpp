// A lab, as its lab.json describes it. docs/lab-format.md is the reference.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lab/content/counts.hpp"
#include "lab/content/element_type.hpp"
#include "lab/content/tolerance.hpp"

namespace primer::lab {

constexpr int kLabSchema = 1;
constexpr uint64_t kMaxTextBytes = 256 << 10;  // of a source file or a page

// A number or, if `argument` is set, the value of that earlier argument.
struct Amount {
    double number = 0;
    std::string argument{};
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
    bool onHost = false;

    bool isArray() const { return use != Use::Value; }
    bool isInput() const { return use == Use::In || use == Use::InOut; }
    bool isResult() const { return use == Use::Out || use == Use::InOut; }
};

struct Limit {
    const Count* count;
    bool isCeiling;
    double bound;
};

struct Case {
    std::string name;
    int points = 0;
    std::map<std::string, Range> values;
    std::vector<Limit> limits;
};

struct Lab {
    std::filesystem::path folder;
    std::string name;
    std::string title;
    int order = 0;
    std::string function;
    Tolerance tolerance;
    double seconds = 0;
    bool allowsHostWork = false;
    std::vector<Argument> arguments;
    std::vector<Case> cases;
    std::map<std::string, std::string> advice;  // by diagnosis

    // Of earlier versions of this lab, whose marks folders `lab grade` may go on with.
    std::vector<std::string> earlierFingerprints;

    // Likely mistakes in lab.json that do not stop it from being used, each as a sentence.
    std::vector<std::string> slips;

    std::string sourceName() const { return name + ".cu"; }
    int points() const;

    // "void saxpy(int n, float a, const float* x, float* y)"
    std::string signature() const;
};

// The files that checking and hints need. They do not give the answer away.
inline const std::vector<std::string> kPublicFiles{"lab.json", "reference.cpp", "hints.md"};

// Throws UsageError, with the key and the fault, unless the folder holds a sound lab.json.
Lab loadLab(const std::filesystem::path& folder);

// For an author's commands. The others only warn, since a class may be using the lab already.
void refuseSlips(const Lab& lab);
void warnOfSlips(const Lab& lab);

bool isLabName(const std::string& name);

}  // namespace primer::lab
