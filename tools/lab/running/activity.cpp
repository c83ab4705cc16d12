#include "lab/running/activity.hpp"

#include "app/json.hpp"
#include "app/text.hpp"

namespace primer::lab {
namespace {

std::string sidesText(const std::array<uint64_t, 3>& sides) {
    std::vector<std::string> shown{std::to_string(sides[0])};
    if (sides[1] != 1 || sides[2] != 1) shown.push_back(std::to_string(sides[1]));
    if (sides[2] != 1) shown.push_back(std::to_string(sides[2]));
    return shown.size() == 1 ? shown.front() : "dim3(" + app::join(shown, ", ") + ")";
}

std::optional<Launch> launchFrom(const nlohmann::json& json) {
    try {
        return Launch{json.at("grid").get<std::array<uint64_t, 3>>(),
                      json.at("block").get<std::array<uint64_t, 3>>()};
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

}  // namespace

std::string Launch::text() const {
    return "<<<" + sidesText(grid) + ", " + sidesText(block) + ">>>";
}

void Activity::add(const std::string& report) {
    constexpr size_t kMaxReportBytes = 256 << 10;
    if (report.size() > kMaxReportBytes) return;
    const nlohmann::json json = nlohmann::json::parse(report, nullptr, false);
    if (!json.is_object()) return;
    for (const auto& entry : json.items()) {
        if (entry.value().is_number_unsigned()) counts_[entry.key()] = entry.value();
        if (entry.key() == "largest_launch") largest_ = launchFrom(entry.value());
        if (entry.key() == "refused_launch") refused_ = launchFrom(entry.value());
    }
}

uint64_t Activity::count(const std::string& name) const {
    const auto found = counts_.find(name);
    return found == counts_.end() ? 0 : found->second;
}

}  // namespace primer::lab
