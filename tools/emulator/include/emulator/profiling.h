// Lets a program that was built with --profile ask for the profile of one piece of its work.
#pragma once

#include <functional>
#include <string>

namespace primer {
namespace emulator {

bool isProfiled();

// From now on, only profileDuring() counts anything, and nothing is printed at exit.
void profileOnlyOnRequest();

struct PrintedProfile {
    std::string text;
    std::string json;
};

PrintedProfile profileDuring(const std::function<void()>& work);

}  // namespace emulator
}  // namespace primer
