#include "lab/running/run_report.hpp"

#include <stdexcept>

#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"
#include "model/fault_id.hpp"

namespace primer::lab {
namespace {

std::string sidesText(const std::array<uint64_t, 3>& sides) {
    std::vector<std::string> shown{std::to_string(sides[0])};
    if (sides[1] != 1 || sides[2] != 1) shown.push_back(std::to_string(sides[1]));
    if (sides[2] != 1) shown.push_back(std::to_string(sides[2]));
    return shown.size() == 1 ? shown.front() : "dim3(" + app::join(shown, ", ") + ")";
}

template <typename Type>
Type parseWhole(const std::string& text) try {
    constexpr size_t kMostBytes = 256 << 10;
    if (text.size() > kMostBytes) return {};
    return nlohmann::json::parse(text).get<Type>();
} catch (const nlohmann::json::exception&) {
    return {};
}

}  // namespace

std::string Launch::text() const {
    return "<<<" + sidesText(grid) + ", " + sidesText(block) + ">>>";
}

std::string Place::text() const {
    constexpr size_t kLongestName = 200;
    if (file.empty()) return "an unknown line";
    return printableLine(file.substr(0, kLongestName)) + ":" + std::to_string(line);
}

double RunReport::count(const std::string& name) const {
    if (counts.count(name) == 0)
        throw std::runtime_error("the run's report lacks the count " + name);
    return counts.at(name);
}

RunReport reportIn(const std::string& text) {
    const RunReport report = parseWhole<RunReport>(text);
    // An id becomes a diagnosis, which gradebooks show.
    const auto isKnown = [](const RunReport::Fault& fault) {
        return emulator::faultWithId(fault.id).has_value();
    };
    return allOf(report.faults, isKnown) ? report : RunReport{};
}

TimingReport timingIn(const std::string& text) {
    return parseWhole<TimingReport>(text);
}

}  // namespace primer::lab
