// What a student hands in.
#pragma once

#include <map>
#include <string>

namespace primer::lab {

struct Answer {
    std::string source;  // of the main .cu file

    // Texts by their paths from the main file's folder, such as "include/tile.cuh". A path that
    // leads out of that folder, or has a hidden name in it, is left out of the build.
    std::map<std::string, std::string> otherFiles{};
};

}  // namespace primer::lab
