// A page gets passed on, so it holds only the source that it is about.
#include <filesystem>
#include <fstream>

#include "profiler/page/page.hpp"

namespace primer::emulator {
namespace {

constexpr size_t kMostSourceBytes = 200'000;
constexpr size_t kLongestLine = 400;

using LinesByFile = std::map<std::string, std::set<int>>;

// From the first line that has code to the last: of the function, and of each one inlined into it.
void addLinesOf(const ptx::Function& function, const ptx::Program& program, LinesByFile& wanted) {
    std::map<std::pair<Site, std::string>, std::set<int>> bodies;  // by their call, and their file
    const auto add = [&](const ptx::Instruction& instruction) {
        for (const DeviceLine* at = instruction.site; at != nullptr; at = at->inlinedAt) {
            if (at->line > 0 && isProgramsOwn(at->file))
                bodies[{at->inlinedAt, placeOf(at).file}].insert(at->line);
        }
    };
    std::for_each(function.instructions.begin(), function.instructions.end(), add);
    // The kernel's heading is the line that loads its parameters.
    if (program.functions.size() == 1)
        std::for_each(program.prologue.begin(), program.prologue.end(), add);
    for (const auto& [body, lines] : bodies) {
        for (int line = *lines.begin(); line <= *lines.rbegin(); ++line)
            wanted[body.second].insert(line);
    }
}

}  // namespace

Json sourceTextOf(const std::vector<const KernelCounts*>& kernels, const Json& places) {
    LinesByFile wanted;
    for (const Json& place : places) wanted[place["file"]].insert(place["line"].get<int>());
    for (const KernelCounts* kernel : kernels) {
        const ptx::Program& program = *kernel->largest.kernel->program;
        for (const auto& [address, function] : program.functions)
            addLinesOf(function, program, wanted);
    }
    Json files = Json::array();
    size_t bytes = 0;
    for (const auto& [name, lines] : wanted) {
        std::error_code ignored;
        if (!std::filesystem::is_regular_file(name, ignored)) continue;
        Json kept = Json::array();
        std::ifstream file(name);
        int number = 0;
        for (std::string text; bytes < kMostSourceBytes && std::getline(file, text);) {
            if (lines.count(++number) == 0) continue;
            if (text.size() > kLongestLine) text = text.substr(0, kLongestLine) + "...";
            bytes += text.size() + 1;
            kept.push_back(Json::array({number, text}));
        }
        files.push_back({{"name", name}, {"lines", kept}});
    }
    return files;
}

}  // namespace primer::emulator
