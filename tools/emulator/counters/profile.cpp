#include "counters/profile.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>
#include <map>
#include <string>
#include <tuple>

#include "report/json_file.hpp"
#include "report/source_lines.hpp"

namespace primer::emulator {
namespace {

enum Kind { GlobalLoad, GlobalStore, SharedLoad, SharedStore };
constexpr std::array kKindNames{"global load", "global store", "shared load", "shared store"};

struct Profile {
    std::map<std::tuple<std::string, int, Kind>, Tally> lines;
    std::array<uint64_t, kKindNames.size()> totals{};

    uint64_t bankConflicts() const { return totals[SharedLoad] + totals[SharedStore]; }
};

void printTable(const Profile& profile) {
    std::fflush(stdout);
    std::fprintf(stderr,
                 "\nMemory profile: counts from a model of a GPU, not times\n"
                 "  access          requests     sectors   conflicts   a request   line\n");
    for (const auto& [key, tally] : profile.lines) {
        const auto& [file, line, kind] = key;
        const std::string cost = std::to_string(tally.cost);
        std::fprintf(stderr, "  %-12s %11" PRIu64 " %11s %11s %11.2f   %s:%d\n", kKindNames[kind],
                     tally.requests, kind < SharedLoad ? cost.c_str() : "",
                     kind < SharedLoad ? "" : cost.c_str(),
                     static_cast<double>(tally.cost) / static_cast<double>(tally.requests),
                     file.c_str(), line);
    }
    std::fprintf(
        stderr,
        "In all: %" PRIu64 " sectors loaded, %" PRIu64 " stored, %" PRIu64
        " bank conflicts.\n"
        "A full warp of 4-byte accesses needs 4 sectors a request at best, and 32 at worst.\n",
        profile.totals[GlobalLoad], profile.totals[GlobalStore], profile.bankConflicts());
}

void writeJson(const Profile& profile) {
    Json lines = Json::array();
    for (const auto& [key, tally] : profile.lines) {
        const auto& [file, line, kind] = key;
        lines.push_back({{"file", file},
                         {"line", line},
                         {"access", kKindNames[kind]},
                         {"requests", tally.requests},
                         {kind < SharedLoad ? "sectors" : "bank_conflicts", tally.cost}});
    }
    const Json json{{"schema", 1},
                    {"global_load_sectors", profile.totals[GlobalLoad]},
                    {"global_store_sectors", profile.totals[GlobalStore]},
                    {"shared_bank_conflicts", profile.bankConflicts()},
                    {"lines", lines}};
    writeJsonFile("PRIMER_PROFILE_JSON", json);
}

}  // namespace

void writeProfile(const std::vector<SiteTally>& sites) {
    std::vector<const void*> addresses;
    addresses.reserve(sites.size());
    for (const SiteTally& site : sites) addresses.push_back(site.site);
    const std::vector<SourceLine> lines = sourceLines(addresses);

    Profile profile;
    for (size_t i = 0; i < sites.size(); ++i) {
        const auto kind = static_cast<Kind>((sites[i].isShared ? SharedLoad : GlobalLoad) +
                                            (sites[i].isStore ? 1 : 0));
        profile.lines[{lines[i].file.empty() ? "(a library)" : lines[i].file, lines[i].line, kind}]
            .add(sites[i].tally);
        profile.totals[kind] += sites[i].tally.cost;
    }
    printTable(profile);
    writeJson(profile);
}

}  // namespace primer::emulator
