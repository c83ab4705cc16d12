#include "lab/content/diagnoses.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "lab/content/counts.hpp"
#include "lab/content/ranges.hpp"

namespace primer::lab {
namespace {

// docs/labs.md explains these.
constexpr const char* kLabsOwnDiagnoses = R"(
    compile-error function-missing launch-refused cuda-error crash ended-early
    out-of-time out-of-memory too-many-processes too-much-output
    no-kernel work-on-the-host work-by-a-library tests-for-the-emulator depends-on-order check-failed
    nothing-written first-block-only tail-missing cells-skipped bytes-not-elements
    ends-wrong last-block-wrong block-edges-wrong rows-and-columns-swapped shifted
    seed-ignored not-zeroed rounded scaled nearly-right not-a-number too-small too-large
    wrong-values sanitizer-memcheck sanitizer-racecheck sanitizer-initcheck sanitizer-synccheck
)";

// The ids of the emulator's errors. docs/checker.md explains these.
constexpr const char* kCheckersDiagnoses = R"(
    out-of-bounds-global-read out-of-bounds-global-write out-of-bounds-shared-read
    out-of-bounds-shared-write out-of-bounds-constant-read out-of-bounds-constant-write
    out-of-bounds-array-index out-of-bounds-surface-access misaligned-access illegal-memory-access
    race-on-global-memory race-on-shared-memory
    missing-wait-on-the-host missing-wait-between-streams endless-wait
    divergent-barrier divergent-barrier-within-a-warp divergent-warp-instruction
    divergent-grid-barrier grid-barrier-in-an-ordinary-launch shuffle-from-an-absent-lane
    read-of-uninitialised-global-memory read-of-uninitialised-shared-memory
    copy-of-uninitialised-device-memory use-of-an-uninitialised-variable
    host-pointer-used-in-a-kernel device-pointer-used-on-the-host null-pointer-used-in-a-kernel
    memory-of-another-device use-after-free wrong-function-to-free-memory
    write-to-constant-memory too-much-shared-memory not-a-shared-address not-a-global-address
    asynchronous-copy-not-waited-for invalid-asynchronous-copy invalid-PTX
    invalid-texture invalid-surface wrong-kind-of-texture unsupported-library-feature
    integer-division-by-zero kernel-called-without-a-launch
)";

std::vector<std::string> allDiagnoses() {
    std::vector<std::string> names = wordsOf(std::string(kLabsOwnDiagnoses) + kCheckersDiagnoses);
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
