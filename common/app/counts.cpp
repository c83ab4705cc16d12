#include "app/counts.hpp"

#include <stdexcept>

#include "app/program.hpp"
#include "app/table.hpp"

#ifdef PRIMER_EMULATOR
#include <emulator/checks.h>
#include <emulator/profiling.h>
#endif

namespace primer::app {
namespace {

struct CountRow {
    const char* label;
    const char* key;
    const char* pattern = "%.0f";
};

constexpr CountRow kCountRows[] = {{"launches", "launches"},
                                   {"warp instructions", "warp_instructions"},
                                   {"global load requests", "global_load_requests"},
                                   {"global store requests", "global_store_requests"},
                                   {"sectors loaded", "global_load_sectors"},
                                   {"sectors stored", "global_store_sectors"},
                                   {"sectors per request", "sectors_per_request", "%.1f"},
                                   {"fetched bytes used", "bytes_used_percent", "%.0f%%"},
                                   {"sectors loaded by TMA", "tma_load_sectors"},
                                   {"sectors stored by TMA", "tma_store_sectors"},
                                   {"bytes moved", "bytes_moved"},
                                   {"distinct bytes", "distinct_bytes"},
                                   {"shared load requests", "shared_load_requests"},
                                   {"shared store requests", "shared_store_requests"},
                                   {"shared bytes read by wgmma", "wgmma_shared_bytes"},
                                   {"bank conflicts", "shared_bank_conflicts"},
                                   {"active lanes per request", "active_lanes_per_request", "%.1f"},
                                   {"global atomics", "global_atomics"},
                                   {"shared atomics", "shared_atomics"},
                                   {"atomic collisions", "atomic_collisions"},
                                   {"bank conflicts in atomics", "atomic_bank_conflicts"},
                                   {"barriers", "barriers"},
                                   {"shuffles", "shuffles"},
                                   {"tensor core products", "tensor_core_products"}};

// A row in which every variant has 0 is left out.
Table tableOfCounts(const std::vector<VariantCounts>& variants) {
    Table::Row header{"count"};
    for (const VariantCounts& each : variants) header.push_back(each.variant);
    Table table(header);
    for (const auto& [label, key] : {std::pair{"estimate for an H100, us", "elapsed_microseconds"},
                                     {"  if the card were full", "microseconds_if_full"}}) {
        Table::Row row{label};
        for (const VariantCounts& each : variants) {
            const Json& value = each.counts.at("estimate").at(key);
            row.push_back(format("%.3f", value.get<double>()));
        }
        table.add(row);
    }
    for (const CountRow& count : kCountRows) {
        Table::Row row{count.label};
        bool hasAny = false;
        for (const VariantCounts& each : variants) {
            const Json& value = each.counts.at(count.key);
            row.push_back(value.is_null() ? "-" : format(count.pattern, value.get<double>()));
            hasAny = hasAny || (value.is_number() && value != 0);
        }
        if (hasAny) table.add(row);
    }
    Table::Row occupancy{"occupancy, at most"};
    for (const VariantCounts& each : variants) {
        const Json& first = each.counts.at("kernels").at(0);
        occupancy.push_back(format("%.0f%%", first.at("occupancy").at("percent").get<double>()));
    }
    table.add(occupancy);
    return table;
}

std::string findingsOf(const VariantCounts& variant) {
    std::string text;
    for (const Json& finding : variant.counts.at("findings")) {
        text += format("  %s, at %s:%d\n    %s\n", variant.variant.c_str(),
                       finding.at("file").get<std::string>().c_str(), finding.at("line").get<int>(),
                       finding.at("text").get<std::string>().c_str());
    }
    return text;
}

void startCounting() {
#ifdef PRIMER_EMULATOR
    emulator::enableCounters();
    emulator::profileOnlyOnRequest();
#else
    throw std::runtime_error(
        "--counts needs the emulator's build: ./quickstart --cpu. On a GPU, use Nsight Compute");
#endif
}

}  // namespace

CLI::Option* addCountsOption(Program& program) {
    CLI::Option* flag = program.cli().add_flag(
        "--counts", "On the emulator: count each variant's memory requests, barriers and more");
    program.beforeBody([flag](Report& report) {
        report.counts = flag->as<bool>() ? Report::Counts::Wanted : Report::Counts::ToBeMentioned;
        if (report.wantsCounts()) startCounting();
    });
    return flag;
}

VariantCounts countDuring(const std::string& variant,
                          [[maybe_unused]] const std::function<void()>& launch) {
#ifdef PRIMER_EMULATOR
    const emulator::PrintedProfile profile = emulator::profileDuring(launch);
    Json counts = Json::parse(profile.json);
    counts.erase("schema");
    return {variant, counts, profile.text};
#else
    throw std::logic_error("only the emulator can count " + variant);
#endif
}

std::string comparisonOf(const std::vector<VariantCounts>& variants) {
    std::string findings;
    for (const VariantCounts& variant : variants) findings += findingsOf(variant);
    return "Counts and estimates from a model of an H100, not measurements.\n"
           "The first row is for this size, with launches and copies. The second is for the same\n"
           "kernels' work in a large problem. A variant may gain in only one of the two.\n"
           "Occupancy is shown for the first kernel only, and ignores registers.\n\n" +
           tableOfCounts(variants).text() +
           (findings.empty() ? "\nNo findings.\n" : "\nFindings:\n" + findings) +
           "\nAdd --variant NAME to see the counts of each kernel and line.\n";
}

}  // namespace primer::app
