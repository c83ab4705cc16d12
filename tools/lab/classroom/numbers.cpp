#include "lab/classroom/numbers.hpp"

#include <cmath>
#include <regex>

#include "app/text.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {

std::optional<double> parseScore(const std::string& text) {
    static const std::regex kNumber(
        R"(\+?(?:\d{1,6}(?:\.\d{0,17}|,\d\d?)?|\.\d{1,17})(?:[eE][-+]?0?[0-2])?)");
    const std::string number = app::trimmed(text);
    if (!std::regex_match(number, kNumber)) return std::nullopt;
    return std::stod(replaced(number, ",", "."));
}

double roundedToHundredths(double score) {
    return std::round(score * 100) / 100;
}

std::string scoreText(double score) {
    return app::format("%.10g", score);
}

app::Json scoreJson(const std::optional<double>& score) {
    return score ? app::Json::parse(scoreText(*score)) : app::Json();
}

}  // namespace primer::lab
