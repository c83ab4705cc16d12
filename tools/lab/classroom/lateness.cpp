// Who is late, and what it costs them.
#include <array>
#include <ctime>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/classroom/run_configuration.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {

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
    if (text == "none") return "";
    std::string time = replaced(text, "T", " ") + (app::contains(text, ":") ? ":59" : " 23:59:59");
    // timegm turns February 31 into a day in March, so only a real time comes back unchanged.
    constexpr const char* kForm = "%Y-%m-%d %H:%M:%S";
    std::tm parts{};
    std::array<char, 32> again{};
    strptime(time.c_str(), kForm, &parts);
    timegm(&parts);
    std::strftime(again.data(), again.size(), kForm, &parts);
    if (time == again.data() && parts.tm_year >= 0) return time;
    throw app::UsageError(
        "--due takes a real time such as '2024-09-24 17:00', a day such as 2024-09-24, or none, "
        "not '" +
        text + "'");
}

}  // namespace primer::lab
