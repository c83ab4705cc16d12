#include "lab/classroom/lateness.hpp"

#include <ctime>
#include <regex>

#include "app/errors.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/content/ranges.hpp"

namespace primer::lab {
namespace {

// timegm turns February 31 into a day in March.
bool isInCalendar(const std::string& day) {
    std::tm date{};
    strptime(day.c_str(), "%Y-%m-%d", &date);
    const int month = date.tm_mon;
    timegm(&date);
    return date.tm_mon == month;
}

}  // namespace

bool LateRule::findsLate(const Record& record) const {
    const RecordedAttempt& last = record.attempt();
    return allOf(record.attempts, [&](const RecordedAttempt& each) {
        const bool isSame =
            &each == &last || (each.stands() && !each.code.empty() && each.code == last.code);
        // Times in this form are in the same order as their texts.
        return !isSame || each.timing.isLate || (!due.empty() && each.timing.firstSubmitted > due);
    });
}

double parseLatePenalty(const std::string& text) {
    const bool hasSign = !text.empty() && text.back() == '%';
    const std::optional<double> percent =
        parseScore(text.substr(0, text.size() - (hasSign ? 1 : 0)));
    if (!percent || *percent > 100)
        throw app::UsageError("--late-penalty takes a percentage from 0 to 100, not '" + text +
                              "'");
    return *percent;
}

std::string parseDue(const std::string& text) {
    static const std::regex kForm(
        R"((\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01]))(?:[ T]((?:[01]\d|2[0-3]):[0-5]\d))?)");
    if (text == "none") return "";
    std::smatch parts;
    if (!std::regex_match(text, parts, kForm))
        throw app::UsageError(
            "--due takes a time such as '2024-09-24 17:00', a day such as "
            "2024-09-24, or none, not '" +
            text + "'");
    if (!isInCalendar(parts[1])) throw app::UsageError("--due: there is no day " + parts[1].str());
    return parts[1].str() + " " + (parts[2].matched ? parts[2].str() : "23:59") + ":59";
}

}  // namespace primer::lab
