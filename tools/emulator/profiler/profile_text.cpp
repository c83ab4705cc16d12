#include <algorithm>
#include <cstdio>

#include "profiler/profile.hpp"

namespace primer::emulator {
namespace {

using std::to_string;

std::string padding(const std::string& text, size_t width) {
    return std::string(width - std::min(width, text.size()), ' ');
}

// 0 if the key is missing.
uint64_t countIn(const Json& json, const char* key) {
    return json.value(key, uint64_t{0});
}

using Cells = std::array<std::string, 7>;

std::string tableRow(const std::string& instruction, const Cells& cells, const std::string& line) {
    constexpr std::array<size_t, 7> kWidths{9, 5, 9, 11, 4, 9, 10};
    std::string row = "  " + instruction + padding(instruction, 13);
    for (size_t i = 0; i < cells.size(); ++i)
        row += "  " + padding(cells[i], kWidths[i]) + cells[i];
    return row + "  " + line + "\n";
}

std::string placeText(const Json& json) {
    std::string text = SourceLine{json.at("file"), json.at("line")}.text();
    for (const Json& caller : json.value("called_from", Json::array()))
        text += ", called from " + placeText(caller);
    return text;
}

std::string timeText(double microseconds) {
    if (microseconds < 0.01) return "under 0.01 us";
    return microseconds < 1000 ? decimalText(microseconds, microseconds < 10 ? 2 : 1) + " us"
                               : decimalText(microseconds / 1000, 2) + " ms";
}

// The largest few of an object's numbers.
template <typename Describe>
std::string largestIn(const Json& numbers, size_t count, Describe describe) {
    std::multimap<double, std::string, std::greater<>> sorted;
    for (const auto& each : numbers.items()) sorted.emplace(each.value(), each.key());
    std::string text;
    for (const auto& [number, name] : sorted) {
        if (number > 0 && count > 0)
            text += (text.empty() ? "" : ", ") + name + " " + describe(number), --count;
    }
    return text;
}

std::string rooflineText(const Json& roofline) {
    const double intensity = roofline["flop_per_byte"];
    const double bytesRate = roofline["peak_gb_per_s"];
    const double peak = roofline["peak_gflop_per_s"];
    if (intensity == 0)
        return "no arithmetic on floats; " + decimalText(roofline["gb_per_s"], 0) +
               " GB/s, where DRAM gives " + decimalText(bytesRate, 0);
    return decimalText(intensity, 2) + " FLOP per byte; " +
           decimalText(roofline["gflop_per_s"], 0) + " GFLOP/s, under a roof of " +
           decimalText(std::min(peak, intensity * bytesRate), 0) + " from " +
           (intensity * bytesRate < peak ? "DRAM" : "the " + roofline.value("pipe", ""));
}

std::string tableOf(const Json& lines) {
    if (lines.empty()) return "";
    std::string text = tableRow(
        "instruction",
        {"requests", "lanes", "sectors", "per request", "used", "conflicts", "collisions"}, "line");
    for (const Json& line : lines) {
        const auto count = [&](const char* key) {
            return line.contains(key) ? line[key].dump() : "";
        };
        const auto perRequest = [&](const char* key) {
            const double each = ratio(countIn(line, key), countIn(line, "requests"));
            return line.contains(key) ? decimalText(each) : "";
        };
        const uint64_t bytes = countIn(line, "sectors") * kSectorBytes;
        const char* conflicts =
            line.contains("collisions") ? "atomic_bank_conflicts" : "bank_conflicts";
        text += tableRow(line["access"],
                         {count("requests"), perRequest("active_lanes"), count("sectors"),
                          perRequest(bytes > 0 ? "sectors" : conflicts),
                          bytes > 0 ? percentText(ratio(countIn(line, "bytes_used"), bytes)) : "",
                          count(conflicts), count("collisions")},
                         placeText(line));
    }
    return "\n" + text;
}

}  // namespace

std::string decimalText(double value, int decimals) {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "%.*f", decimals, value);
    return text.data();
}

std::string percentText(double share) {
    return decimalText(100 * share, 0) + "%";
}

std::string countText(uint64_t count, const std::string& noun) {
    const char* plural = noun.back() == 'h' || noun.back() == 's' ? "es" : "s";
    return std::to_string(count) + " " + noun + (count == 1 ? "" : plural);
}

std::string summaryAsText(const Json& kernel) {
    const auto count = [&](const char* key) { return countIn(kernel, key); };
    const auto counted = [&](const char* key, const char* noun) {
        return countText(count(key), noun);
    };
    const auto figure = [&](const char* key) {
        return kernel[key].is_null() ? 0 : kernel[key].get<double>();
    };
    const Json& occupancy = kernel["occupancy"];
    std::string text = "Kernel " + kernel.value("name", "") + ": " + counted("launches", "launch") +
                       (count("launches") == 1 ? " of " : ", the largest of ") +
                       countText(occupancy["blocks"], "block") + " with " +
                       countText(occupancy["threads_per_block"], "thread") + "\n";
    // What the kernel does not use is left out.
    const auto add = [&](uint64_t uses, const std::string& label, const std::string& words) {
        if (uses > 0) text += "  " + label + padding(label, 16) + words + "\n";
    };
    if (const Json& estimate = kernel["estimate"]; !estimate.is_null()) {
        add(1, "Estimate",
            timeText(estimate["microseconds"]) + (count("launches") > 1 ? " in all" : "") +
                " on an H100, limited by " + estimate.value("limit", ""));
        add(1, "Limits", largestIn(estimate["limits"], 4, timeText));
        add(1, "Roofline", rooflineText(estimate["roofline"]));
    }
    add(count("warp_instructions"), "Instructions",
        to_string(count("warp_instructions")) + " by warps: " +
            largestIn(kernel["warp_instructions_by_kind"], SIZE_MAX,
                      [](double number) { return decimalText(number, 0); }));
    const uint64_t global = count("global_load_requests") + count("global_store_requests");
    add(global, "Global memory",
        countText(global, "request") + ", " + decimalText(figure("sectors_per_request")) +
            " sectors per request, " + decimalText(figure("bytes_used_percent"), 0) +
            "% of the fetched bytes used");
    add(count("tma_load_sectors") + count("tma_store_sectors"), "TMA",
        counted("tma_load_sectors", "sector") + " loaded, " +
            to_string(count("tma_store_sectors")) + " stored");
    add(count("bytes_moved"), "Reuse",
        counted("bytes_moved", "byte") + " moved for " +
            counted("distinct_bytes", "distinct byte") + " (" +
            decimalText(ratio(count("bytes_moved"), count("distinct_bytes"))) + " times)");
    const uint64_t inAtomics = count("atomic_bank_conflicts");
    add(count("shared_requests"), "Shared memory",
        counted("shared_requests", "request") + ", " +
            counted("shared_bank_conflicts", "bank conflict") +
            (inAtomics > 0 ? ", and " + to_string(inAtomics) + " in atomics" : ""));
    add(count("local_requests"), "Local memory",
        counted("local_requests", "request") + ", " + counted("local_bytes_per_thread", "byte") +
            " per thread");
    add(1, "Divergence",
        decimalText(figure("active_lanes_in_arithmetic")) + " of 32 lanes active in arithmetic" +
            (count("requests") > 0
                 ? ", and " + decimalText(figure("active_lanes_per_request")) + " per request"
                 : ""));
    add(count("global_atomics") + count("shared_atomics"), "Atomics",
        to_string(count("global_atomics")) + " global, " + to_string(count("shared_atomics")) +
            " shared; " + to_string(count("atomic_collisions")) +
            " collide with another lane on one address");
    add(count("barriers") + count("shuffles"), "Cooperation",
        counted("barriers", "barrier") + " and " + counted("shuffles", "shuffle") +
            ", counted once for each warp");
    add(count("tensor_core_products"), "Tensor cores",
        counted("tensor_core_products", "product") +
            (count("wgmma_shared_bytes") > 0
                 ? "; wgmma reads " + counted("wgmma_shared_bytes", "byte") + " of shared memory"
                 : ""));
    const double percent = occupancy["percent"];
    add(1, "Occupancy",
        "at most " + decimalText(percent, 0) + "%" +
            (percent < 100 ? ", limited by " + occupancy.value("limited_by", "") : "") + " (" +
            countText(occupancy["blocks_per_multiprocessor"], "block") +
            " per multiprocessor), if registers allow");
    add(1, "Registers", "about " + to_string(count("estimated_registers")) + " per thread");
    add(1, "Grid",
        "fills " + decimalText(figure("card_filled_percent")) + "% of the card's warps, on " +
            counted("multiprocessors_used", "multiprocessor") + " of 132" +
            (figure("waves") > 1 ? ", in " + decimalText(figure("waves")) + " waves" : ""));
    return text;
}

std::string profileAsText(const Json& profile) {
    std::string text = "Profile: counts and estimates from a model of an H100, not measurements\n";
    if (profile["kernels"].empty()) return text + "No kernel was launched.\n";
    for (const Json& kernel : profile["kernels"])
        text += "\n" + summaryAsText(kernel) + tableOf(kernel["lines"]);
    text +=
        "\nIn all: " +
        countText(countIn(profile, "global_load_sectors") + countIn(profile, "tma_load_sectors"),
                  "sector") +
        " loaded, " +
        to_string(countIn(profile, "global_store_sectors") +
                  countIn(profile, "tma_store_sectors")) +
        " stored, " + countText(profile["shared_bank_conflicts"], "bank conflict") + ".\n";
    if (profile["findings"].empty())
        return text + "No findings: these counts show no large waste.\n";
    text += "Findings, by the time that they would save:\n";
    int number = 0;
    for (const Json& finding : profile["findings"]) {
        text += to_string(++number) + ". " + placeText(finding) + ", in " +
                finding.value("kernel", "") + "\n   " + finding.value("text", "") +
                "\n   Estimated saving: " + timeText(finding["estimated_saving_microseconds"]) +
                "\n   Usual fix: " + finding.value("fix", "") +
                "\n   Lesson: " + finding.value("lesson", "") + "\n";
    }
    return text;
}

}  // namespace primer::emulator
