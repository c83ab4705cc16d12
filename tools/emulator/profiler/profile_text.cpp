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
    return SourceLine{json.at("file"), json.at("line")}.text();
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
    const uint64_t global = count("global_load_requests") + count("global_store_requests");
    add(global, "Global memory",
        countText(global, "request") + ", " + decimalText(figure("sectors_per_request")) +
            " sectors per request, " + decimalText(figure("bytes_used_percent"), 0) +
            "% of the fetched bytes used");
    add(global, "Reuse",
        counted("bytes_moved", "byte") + " moved for " +
            counted("distinct_bytes", "distinct byte") + " (" +
            decimalText(ratio(count("bytes_moved"), count("distinct_bytes"))) + " times)");
    const uint64_t inAtomics = count("atomic_bank_conflicts");
    add(count("shared_requests"), "Shared memory",
        counted("shared_requests", "request") + ", " +
            counted("shared_bank_conflicts", "bank conflict") +
            (inAtomics > 0 ? ", and " + to_string(inAtomics) + " in atomics" : ""));
    add(count("requests"), "Divergence",
        decimalText(figure("active_lanes_per_request")) + " of 32 lanes active per request");
    add(count("global_atomics") + count("shared_atomics"), "Atomics",
        to_string(count("global_atomics")) + " global, " + to_string(count("shared_atomics")) +
            " shared; " + to_string(count("atomic_collisions")) +
            " collide with another lane on one address");
    add(count("barriers") + count("shuffles"), "Cooperation",
        counted("barriers", "barrier") + " and " + counted("shuffles", "shuffle") +
            ", counted once for each warp");
    add(count("tensor_core_products"), "Tensor cores", counted("tensor_core_products", "product"));
    const double percent = occupancy["percent"];
    add(1, "Occupancy",
        "at most " + decimalText(percent, 0) + "%" +
            (percent < 100 ? ", limited by " + occupancy.value("limited_by", "") : "") + " (" +
            countText(occupancy["blocks_per_multiprocessor"], "block") +
            " per multiprocessor); registers are not known");
    return text;
}

std::string profileAsText(const Json& profile) {
    std::string text = "Profile: counts from a model of a GPU, not times\n";
    if (profile["kernels"].empty()) return text + "No kernel was launched.\n";
    for (const Json& kernel : profile["kernels"])
        text += "\n" + summaryAsText(kernel) + tableOf(kernel["lines"]);
    text += "\nIn all: " + countText(profile["global_load_sectors"], "sector") + " loaded, " +
            profile["global_store_sectors"].dump() + " stored, " +
            countText(profile["shared_bank_conflicts"], "bank conflict") + ".\n";
    if (profile["findings"].empty())
        return text + "No findings: these counts show no large waste.\n";
    text += "Findings, largest first:\n";
    int number = 0;
    for (const Json& finding : profile["findings"]) {
        text += to_string(++number) + ". " + placeText(finding) + ", in " +
                finding.value("kernel", "") + "\n   " + finding.value("text", "") +
                "\n   Usual fix: " + finding.value("fix", "") +
                "\n   Lesson: " + finding.value("lesson", "") + "\n";
    }
    return text;
}

}  // namespace primer::emulator
