// The names of all the diagnoses, so that a misspelt one can be pointed out.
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

}  // namespace

bool isDiagnosis(const std::string& name) {
    const std::optional<emulator::FaultId> fault = emulator::faultWithId(name);
    return (fault && emulator::rowOf(*fault).severity == emulator::Severity::Error) ||
           isAmong(name, wordsOf(kLabsOwnDiagnoses)) || isAboutCount(name);
}

bool isAboutCount(const std::string& diagnosis) {
    return anyOf(kCounts, [&](const Count& count) {
        return diagnosis == count.diagnosis(true) || diagnosis == count.diagnosis(false);
    });
}

}  // namespace primer::lab
