// Marks, speeds and a lab's limits as a student reads them, and as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/json.hpp"
#include "lab/content/lab.hpp"
#include "lab/marking/marks.hpp"
#include "lab/running/run_report.hpp"

namespace primer::lab {

// For a student's eyes. A hidden case keeps only its stage, its points and its diagnosis.
Marks withHiddenCasesMasked(Marks marks);

// A line for each case, each different finding once, and the score.
std::string feedbackText(const Marks& marks);
std::string findingText(const Finding& finding);

// Each once, the commonest first.
std::vector<std::string> diagnosesOf(const Marks& marks);

app::Json toJson(const Marks& marks);

// "1830 GB/s"
std::string rateText(double rate, const std::string& unit);

// Rounded down, so that an answer never seems to have reached a band that it missed.
std::string ratioText(double ratio);

// "70.1 us, 1830 GB/s, 55% of the card's peak"
std::string speedText(const Speed& speed);

app::Json toJson(const Speed& speed);

// "1 point" or "2 points"
std::string pointsText(int points);

// "Speed, worth 2 points more, is not assessed"
std::string notAssessedText(int points);

// Such as "at most 2500 atomics on global memory".
std::vector<std::string> limitsInWords(const Case& limited);

// Nothing if the limit holds.
std::optional<Finding> diagnoseCount(const Limit& limit, const RunReport& report);

// A sentence for each rule that holds in every case.
std::vector<std::string> rulesInWords(const Lab& lab);

// The section that `lab start` adds to a handout.
std::string rulesAsMarkdown(const Lab& lab);

}  // namespace primer::lab
