// Scores as people type and read them.
#pragma once

#include <optional>
#include <string>

#include "app/json.hpp"

namespace primer::lab {

// Takes 7, 7.5 and 7,5. Nothing for a negative number, nor for 1,000, which has two readings.
std::optional<double> parseScore(const std::string& text);

double roundedToHundredths(double score);

// A whole score has no decimal point in either.
std::string scoreText(double score);
app::Json scoreJson(const std::optional<double>& score);

}  // namespace primer::lab
