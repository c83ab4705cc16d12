#include "lab/classroom/summary.hpp"

#include <functional>
#include <map>

#include "app/text.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

std::string section(const std::string& heading, const std::vector<std::string>& lines) {
    return lines.empty() ? "" : "\n" + heading + "\n  " + app::join(lines, "\n  ") + "\n";
}

std::string scoresOf(const std::vector<Row>& rows, int maxScore) {
    size_t graded = 0;
    size_t full = 0;
    double total = 0;
    for (const Row& row : rows) {
        graded += row.isGraded() ? 1 : 0;
        full += row.score() == maxScore ? 1 : 0;
        total += row.score();
    }
    const std::string count = app::format("%zu of %zu students are graded.", graded, rows.size());
    if (graded == 0) return count + "\n";
    return count + app::format(" The mean is %.1f of %d, and %zu got full marks.\n",
                               total / static_cast<double>(graded), maxScore, full);
}

std::vector<std::string> commonestDiagnoses(const std::vector<Row>& rows) {
    std::map<std::string, size_t> counts;
    for (const Row& row : rows) {
        for (const std::string& diagnosis : row.diagnoses) ++counts[diagnosis];
    }
    std::multimap<size_t, std::string, std::greater<>> byCount;
    for (const auto& [diagnosis, count] : counts) byCount.emplace(count, diagnosis);
    std::vector<std::string> lines;
    lines.reserve(byCount.size());
    for (const auto& [count, diagnosis] : byCount)
        lines.push_back(app::format("%4zu  %s", count, diagnosis.c_str()));
    return lines;
}

}  // namespace

std::string summaryOf(const std::vector<Row>& rows, size_t current, int maxScore) {
    std::vector<std::string> choices;
    std::vector<std::string> unmatched;
    for (size_t i = 0; i < current; ++i) {
        const Row& row = rows[i];
        if (row.file.empty()) {
            unmatched.push_back(printableLine(row.student + ": " + row.note));
        } else if (!row.note.empty()) {
            choices.push_back(printableLine(row.student + ": took " + row.file + "; " + row.note));
        }
    }
    const size_t earlier = rows.size() - current;
    return scoresOf(rows, maxScore) +
           (earlier == 0
                ? ""
                : app::format(
                      "That includes %zu from earlier runs, who are not among these submissions.\n",
                      earlier)) +
           section("Students with each diagnosis:", commonestDiagnoses(rows)) +
           section("Check these choices:", choices) + section("Not graded:", unmatched);
}

}  // namespace primer::lab
