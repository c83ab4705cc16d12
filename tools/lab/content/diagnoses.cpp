// The names of all the diagnoses, so that a misspelt one can be pointed out.
#include <numeric>

#include "lab/content/counts.hpp"
#include "lab/content/ranges.hpp"
#include "model/fault_id.hpp"

namespace primer::lab {
namespace {

// docs/labs.md explains these. Those of the last line are never given, but a lab may name them.
constexpr const char* kLabsOwnDiagnoses = R"(
    compile-error function-missing launch-refused cuda-error crash ended-early
    out-of-time out-of-memory too-many-processes
    no-kernel work-on-the-host work-by-a-library tests-for-the-emulator depends-on-order check-failed
    nothing-written first-block-only tail-missing cells-skipped bytes-not-elements
    ends-wrong last-block-wrong block-edges-wrong rows-and-columns-swapped shifted
    seed-ignored not-zeroed rounded scaled nearly-right not-a-number too-small too-large
    wrong-values sanitizer-memcheck sanitizer-racecheck sanitizer-initcheck sanitizer-synccheck
    too-much-output too-much-shared-memory invalid-PTX
)";

std::vector<std::string> allDiagnoses() {
    std::vector<std::string> names = wordsOf(kLabsOwnDiagnoses);
    for (const emulator::FaultRow& fault : emulator::kFaults) {
        if (fault.severity == emulator::Severity::Error) names.emplace_back(fault.id);
    }
    for (const Count& count : kCounts)
        names.insert(names.end(), {count.diagnosis(true), count.diagnosis(false)});
    return names;
}

// Levenshtein's distance, with one row of its table.
size_t editDistance(const std::string& from, const std::string& to) {
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i < row.size(); ++i) {
            const size_t byChanging = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({byChanging, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

bool isDiagnosis(const std::string& name) {
    return isAmong(name, allDiagnoses());
}

std::string nearestDiagnosis(const std::string& name) {
    const std::vector<std::string> names = allDiagnoses();
    return *std::min_element(names.begin(), names.end(),
                             [&](const std::string& a, const std::string& b) {
                                 return editDistance(name, a) < editDistance(name, b);
                             });
}

}  // namespace primer::lab
