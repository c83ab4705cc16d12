// The exit codes, and the exception that selects the second kind of failure.
#pragma once

#include <stdexcept>

namespace primer::app {

constexpr int kExitPassed = 0;
constexpr int kExitFailed = 1;  // a wrong result, or a request that this machine cannot meet
constexpr int kExitUsage = 2;   // a request that is wrong on any machine

// Ends a program with kExitUsage. Any other exception ends it with kExitFailed.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace primer::app
