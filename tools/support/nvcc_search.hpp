// Finds nvcc in the same places, and in the same order, as the build does.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace primer::support {

struct Nvcc {
    std::filesystem::path program;
    std::string place;                 // CUDACXX, or one of nvccPlaces()
    std::vector<std::string> flags{};  // those that follow the program in CUDACXX
};

// The list in cmake/PrimerFindNvcc.cmake: environment variables, and patterns of folders.
std::vector<std::string> nvccPlaces();

// Lists each nvcc once. The first is the one that the build uses. What CUDACXX names comes first
// even if it does not exist, because the build then fails and does not look further.
std::vector<Nvcc> findNvccs();

}  // namespace primer::support
