// Turns facts into a verdict. It never looks at the machine, so it can judge a saved file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "doctor/facts.hpp"

namespace primer::doctor {

struct Cause {
    std::string id;
    std::string what;
    std::vector<std::string> cure;  // commands start with "$ "
};

struct Step {
    std::string name;
    std::string found;
    std::optional<Cause> cause{};
};

struct Diagnosis {
    std::vector<Step> steps;  // only the first step that fails keeps its cause
    std::vector<std::string> notes;

    const Cause* cause() const;
};

Diagnosis judge(const Facts& facts);
std::string textOf(const Diagnosis& diagnosis);

// The links of the chain, in order.
Step judgeAdapters(const Facts& facts);
Step judgeKernelDriver(const Facts& facts);
Step judgeNodes(const Facts& facts);
Step judgeLibrary(const Facts& facts);
Step judgeVisibleDevices(const Facts& facts);
Step judgeToolkits(const Facts& facts);
Step judgeHostCompiler(const Facts& facts);
Step judgeFit(const Facts& facts);
Step judgeTrial(const Facts& facts);

// Shared by the links.
std::string cudaText(int version);
std::string shellWord(const std::string& text);
std::string listOrNone(const std::vector<std::string>& items);
std::vector<std::string> installDriver(const Platform& platform);
Cause cardTooOld();

}  // namespace primer::doctor
