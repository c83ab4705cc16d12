// Finds why a case fails: from the answer's text, from how its run ended, from who did the work,
// and from the pattern of its wrong values.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lab/content/lab.hpp"
#include "lab/marking/marks.hpp"
#include "lab/running/answer.hpp"
#include "lab/running/program.hpp"
#include "lab/running/run_report.hpp"

namespace primer::lab {

// One result array beside its reference, cell by cell.
struct Comparison {
    const Argument& argument;
    const std::vector<size_t>& shape;
    const std::vector<double>& before;
    const std::vector<double>& got;
    const std::vector<double>& expected;
    Tolerance tolerance;

    size_t size() const { return got.size(); }
    bool isGrid() const { return shape.size() >= 2; }
    size_t rows() const { return isGrid() && size() > 0 ? size() / columns() : 1; }
    size_t columns() const { return shape.back(); }

    bool near(double actual, double wanted) const { return tolerance.allows(actual, wanted); }
    bool isWrong(size_t cell) const { return !near(got[cell], expected[cell]); }
    bool isWritten(size_t cell) const { return got[cell] != before[cell]; }

    std::vector<size_t> wrongCells() const;

    // The first wrong values and, for a grid, a map of where they are.
    std::string evidence() const;
};

// In any of its files, outside comments and strings.
bool usesAny(const Answer& answer, const std::vector<std::string_view>& names);

// Such an answer could show the checker one program, and a GPU another.
std::optional<Finding> diagnoseTestForEmulator(const Lab& lab, const Answer& answer);

// Its prints still have to compile, but neither they nor their arguments run. So they take no time,
// and their reads are not counted. An answer with no prints comes back as it is.
Answer withoutPrints(Answer answer);

// Each gives nothing if all went well.
std::optional<Finding> diagnoseCompilation(const Ending& ending);
std::optional<Finding> diagnoseEnding(const Run& run, const Lab& lab, const Problem& problem);
std::optional<Finding> diagnoseLaunch(const RunReport& report);

// Those about removed calls, and about a value that is lost, as on the left of a comma.
std::vector<std::string> warningsIn(const Ending& compilation);
constexpr const char* kUnusedValue = "[-Wunused-value]";

// The start of a program's output, safe to show.
std::string excerpt(const std::string& output, size_t mostLines);

constexpr const char* kWorkOnTheHost = "work-on-the-host";

// Nothing if host code called only the library functions that the lab allows.
std::optional<Finding> diagnoseLibraryWork(const Lab& lab, const RunReport& report);

// Nothing if a kernel used the data, or if there is no data.
std::optional<Finding> diagnoseIdleKernels(const Lab& lab, const Problem& problem,
                                           const RunReport& report);

// For a run whose values are right. Nothing unless it is plain that the host worked them out.
std::optional<Finding> diagnoseHostWork(const Lab& lab, const Problem& problem,
                                        const Values& outputs, const RunReport& report);

// For a case whose data the host handled, but that is too small to tell why: a copy of an input and
// a kernel's result can be the same by chance. It counts only if another case shows host work.
std::optional<Finding> suspectHostWork(const Lab& lab, const Problem& problem,
                                       const RunReport& report);

constexpr const char* kFirstBlockOnly = "first-block-only";

// Nothing if every cell is right. `launch` is the largest that the program made, if that is known.
std::optional<Finding> diagnoseValues(const Comparison& array, const std::optional<Launch>& launch);

}  // namespace primer::lab
