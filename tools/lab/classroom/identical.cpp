#include "lab/classroom/identical.hpp"

#include <algorithm>
#include <map>

#include "lab/classroom/fingerprint.hpp"
#include "lab/content/tokens.hpp"

namespace primer::lab {
namespace {

// If a whole class hands in one answer, each row should still be short.
constexpr size_t kMostIdenticalNamed = 10;

std::string bareCodeOf(const std::string& source) {
    std::string code;
    for (const std::string_view token : tokensOf(source)) code.append(token).append("\n");
    return code;
}

}  // namespace

std::string codeFingerprintOf(const Answer& answer) {
    std::string code = bareCodeOf(answer.source);
    for (const auto& file : answer.otherFiles) code += bareCodeOf(file.second);
    return code.empty() ? "" : fingerprintOf(code);
}

std::vector<std::vector<size_t>> identicalGroups(const std::vector<Row>& rows) {
    std::map<std::string, std::vector<size_t>> byCode;
    for (size_t i = 0; i < rows.size(); ++i) {
        if (!rows[i].code.empty() && !rows[i].isRemoved) byCode[rows[i].code].push_back(i);
    }
    std::vector<std::vector<size_t>> groups;
    for (const auto& entry : byCode) {
        if (entry.second.size() > 1) groups.push_back(entry.second);
    }
    std::sort(groups.begin(), groups.end());
    return groups;
}

void flagIdentical(std::vector<Row>& rows) {
    for (const std::vector<size_t>& group : identicalGroups(rows)) {
        for (const size_t member : group) {
            std::vector<std::string>& others = rows[member].sameAs;
            for (size_t i = 0; i < group.size() && others.size() < kMostIdenticalNamed; ++i) {
                if (group[i] != member) others.push_back(rows[group[i]].label());
            }
        }
    }
}

}  // namespace primer::lab
