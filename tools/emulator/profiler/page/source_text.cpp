#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "profiler/page/page.hpp"

namespace primer::emulator {
namespace {

constexpr uintmax_t kMostSourceBytes = 200'000;
constexpr size_t kLongestLine = 400;
constexpr int kLinesAround = 3;

bool isNear(const std::set<int>& lines, int number) {
    const auto next = lines.lower_bound(number - kLinesAround);
    return next != lines.end() && *next <= number + kLinesAround;
}

}  // namespace

Json sourceTextAround(const std::vector<SourceLine>& places) {
    std::map<std::string, std::set<int>> wanted;
    for (const SourceLine& place : places) {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(place.file, ignored))
            wanted[place.file].insert(place.line);
    }
    uintmax_t wholeBytes = 0;
    for (const auto& each : wanted) wholeBytes += std::filesystem::file_size(each.first);

    Json files = Json::array();
    uintmax_t keptBytes = 0;
    for (const auto& [name, lines] : wanted) {
        Json kept = Json::array();
        std::ifstream file(name);
        int number = 0;
        for (std::string text; keptBytes < kMostSourceBytes && std::getline(file, text);) {
            ++number;
            if (wholeBytes > kMostSourceBytes && !isNear(lines, number)) continue;
            if (text.size() > kLongestLine) text = text.substr(0, kLongestLine) + "...";
            keptBytes += text.size() + 1;
            kept.push_back(Json::array({number, text}));
        }
        files.push_back({{"name", name}, {"lines", kept}});
    }
    return files;
}

}  // namespace primer::emulator
