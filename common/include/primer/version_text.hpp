// Writes a CUDA version as people read it. This header needs no other CUDA header.
#pragma once

#include <string>

namespace primer {

// CUDA packs version 12.4 into the number 12040.
inline std::string versionText(int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace primer
