#include "support/nvcc_search.hpp"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <set>
#include <sstream>

#include "support/installation.hpp"
#include "support/shell.hpp"

namespace primer::support {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> newestFirst(const std::string& pattern) {
    glob_t found{};
    glob(pattern.c_str(), 0, nullptr, &found);
    std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    std::sort(paths.begin(), paths.end(), [](const fs::path& a, const fs::path& b) {
        return strverscmp(a.c_str(), b.c_str()) > 0;
    });
    return paths;
}

std::vector<fs::path> candidatesIn(const std::string& place) {
    if (place == "PATH") return findOnPath("nvcc");
    if (place.front() == '/') return newestFirst(place + "/bin/nvcc");
    const fs::path toolkit = environmentVariable(place.c_str());
    if (toolkit.empty()) return {};
    return {toolkit / "bin/nvcc"};
}

// As in CMake, the whole value may be one path that has spaces in it.
std::optional<Nvcc> namedByCudacxx() {
    const std::string value = environmentVariable("CUDACXX");
    const std::vector<std::string> words =
        access(value.c_str(), X_OK) == 0 ? std::vector<std::string>{value} : shellWords(value);
    if (words.empty()) return std::nullopt;

    Nvcc nvcc{words.front(), "CUDACXX", {words.begin() + 1, words.end()}};
    if (!nvcc.program.has_parent_path()) {
        const std::vector<fs::path> onPath = findOnPath(nvcc.program);
        if (!onPath.empty()) nvcc.program = onPath.front();
    }
    return nvcc;
}

}  // namespace

std::vector<std::string> nvccPlaces() {
    std::vector<std::string> places;
    std::istringstream list(PRIMER_NVCC_PLACES);
    for (std::string place; list >> place;) places.push_back(place);
    return places;
}

std::vector<Nvcc> findNvccs() {
    std::vector<Nvcc> found;
    std::set<fs::path> seen;
    const auto addOnce = [&](const Nvcc& nvcc) {
        std::error_code ignored;
        if (seen.insert(fs::canonical(nvcc.program, ignored)).second) found.push_back(nvcc);
    };
    if (const std::optional<Nvcc> named = namedByCudacxx()) addOnce(*named);
    for (const std::string& place : nvccPlaces()) {
        for (const fs::path& program : candidatesIn(place)) {
            if (access(program.c_str(), X_OK) == 0) addOnce({program, place});
        }
    }
    return found;
}

}  // namespace primer::support
