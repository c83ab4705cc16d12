// On a terminal, shows how far a long launch has got.
#pragma once

#include "engine/launch_state.hpp"

namespace primer::emulator {

// The launch is watched for as long as this object lives.
class Progress {
public:
    explicit Progress(const LaunchState& launch);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
};

// Takes the line off the screen for good, so that a report can be printed.
void hideProgress();

}  // namespace primer::emulator
