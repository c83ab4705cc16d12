#include "report/source_lines.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <sstream>

#include "model/call_chains.hpp"
#include "model/device_lines.hpp"
#include "model/program_image.hpp"
#include "support/process.hpp"

namespace primer::emulator {
namespace {

std::string relativeToHere(const std::string& file) {
    std::error_code ignored;
    const std::string here = std::filesystem::current_path(ignored).string() + "/";
    const std::string path = std::filesystem::path(file).lexically_normal();
    return path.rfind(here, 0) == 0 ? path.substr(here.size()) : path;
}

SourceLine ownLineOf(const DeviceLine* line) {
    while (line != nullptr && (line->line == 0 || !isProgramsOwn(line->file)))
        line = line->inlinedAt;
    return line == nullptr ? SourceLine() : SourceLine{relativeToHere(line->file), line->line};
}

std::vector<SourceLine> askAddr2line(const std::vector<Site>& sites) {
    support::Command command{{"addr2line", "--addresses", "--inlines", "-e",
                              std::filesystem::read_symlink("/proc/self/exe")}};
    for (const Site site : sites) {
        std::ostringstream address;
        const uintptr_t insideCall = reinterpret_cast<uintptr_t>(site) - 1;
        address << std::hex << insideCall - programImage().loadAddress;
        command.arguments.push_back(address.str());
    }

    std::vector<SourceLine> lines;
    std::istringstream output(support::run(command).out);
    for (std::string text; std::getline(output, text);) {
        const size_t colon = text.rfind(':');
        if (colon == std::string::npos) {
            lines.emplace_back();  // an address starts each answer
        } else if (!lines.empty() && lines.back().file.empty() && isProgramsOwn(text) &&
                   std::atoi(text.c_str() + colon + 1) > 0) {
            lines.back() = {relativeToHere(text.substr(0, colon)),
                            std::atoi(text.c_str() + colon + 1)};
        }
    }
    lines.resize(sites.size());
    return lines;
}

}  // namespace

std::string SourceLine::text() const {
    return file.empty() ? "(line unknown: it is a library's, or binutils' addr2line is missing)"
                        : file + ":" + std::to_string(line);
}

std::vector<SourceLine> sourceLines(const std::vector<Site>& sites) {
    static auto& known = *new std::map<Site, SourceLine>;
    std::vector<Site> unknown;
    for (const Site site : sites) {
        for (const Site call : callChains().expand(site)) {
            const auto [line, isNew] = known.try_emplace(call);
            if (!isNew) continue;
            line->second = ownLineOf(deviceLineAt(call));
            if (programImage().whole.holds(call)) unknown.push_back(call);
        }
    }
    if (!unknown.empty()) {
        const std::vector<SourceLine> found = askAddr2line(unknown);
        for (size_t i = 0; i < unknown.size(); ++i) known[unknown[i]] = found[i];
    }
    std::vector<SourceLine> lines;
    lines.reserve(sites.size());
    for (const Site site : sites) {
        SourceLine& line = lines.emplace_back();
        for (const Site call : callChains().expand(site)) {
            if (line.file.empty()) line = known[call];
        }
    }
    return lines;
}

SourceLine bestLineOf(Site site) {
    const SourceLine own = sourceLines({site}).front();
    const DeviceLine* line = deviceLineAt(site);
    return own.file.empty() && line != nullptr && line->line != 0
               ? SourceLine{line->file, line->line}
               : own;
}

}  // namespace primer::emulator
