// A lab's limits in words, so that no student loses marks to a limit that was never shown.
#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/feedback.hpp"

namespace primer::lab {
namespace {

std::string toleranceInWords(const Tolerance& tolerance) {
    std::vector<std::string> bounds;
    if (tolerance.absolute > 0) bounds.push_back(app::format("%g", tolerance.absolute));
    if (const double share = std::max(tolerance.absolute, tolerance.relative); share > 0)
        bounds.push_back(app::format("%g times the right value", share));
    if (bounds.empty()) return "Each value must be exactly right.";
    return "Each value may be off by " + app::join(bounds, ", or by ") +
           (bounds.size() > 1 ? " if that is more." : ".");
}

std::string valuesInWords(const Lab& lab) {
    std::vector<std::string> custom;
    bool hasOthers = false;
    for (const Argument& argument : lab.arguments) {
        if (argument.hasCustomCheck) custom.push_back("`" + argument.name + "`");
        hasOthers = hasOthers || (argument.isResult() && !argument.hasCustomCheck);
    }
    if (custom.empty()) return toleranceInWords(lab.tolerance);
    return "The lab's own check.cpp judges " + app::join(custom, " and ") + "." +
           (hasOthers ? " The other results are compared with the reference. " +
                            toleranceInWords(lab.tolerance)
                      : "");
}

std::string librariesInWords(const Lab& lab) {
    return "Host code may use a library, such as Thrust or cuBLAS, only to allocate, fill and copy "
           "memory" +
           (lab.libraries.empty() ? ""
                                  : ", and to call `" + app::join(lab.libraries, "` or `") + "`") +
           ". Your own kernels may call any library function.";
}

std::string limitInWords(const Limit& limit) {
    const Count& count = *limit.count;
    if (count.isShareOfWork())
        return app::format("the busiest %s handles at most %.15g%% of %s", count.busiest,
                           limit.bound, count.description);
    if (limit.isCeiling && limit.bound == 0) return app::format("no %s", count.description);
    return app::format("at %s %.15g %s", limit.isCeiling ? "most" : "least", limit.bound,
                       count.description);
}

std::string tableCell(const std::string& text) {
    return app::escapeMarkdown(printableLine(text));
}

std::string amountText(const Lab& lab, const Amount& amount) {
    return amount.argument ? "`" + lab.arguments[*amount.argument].name + "`"
                           : app::format("%.10g", amount.number);
}

// Those that the case fixes, and that the student's function is given.
std::string valuesOf(const Lab& lab, const Case& problem) {
    std::vector<std::string> values;
    for (const auto& [position, range] : problem.values) {
        const Argument& argument = lab.arguments[position];
        if (argument.isSetting) continue;
        const std::string least = amountText(lab, range.least);
        const std::string most = amountText(lab, range.most);
        values.push_back("`" + argument.name + "` = " + least +
                         (most == least ? "" : " to " + most));
    }
    return app::join(values, ", ");
}

std::string benchAsMarkdown(const Lab& lab, const Bench& bench) {
    std::string text = "\n## Speed\n\nWith a GPU, `lab bench` times your answer on a large problem";
    const std::string values = valuesOf(lab, bench.problem);
    text += values.empty() ? ".\n" : ":\n" + values + ".\n";
    if (bench.stated) {
        text += "The lab's solution reached " + rateText(bench.stated->rate, bench.unit()) +
                " on this card: " + tableCell(bench.stated->gpu) + ".\n";
    }
    if (bench.bands.empty()) return text + "No points depend on it.\n";
    text +=
        "\nIf your work is graded on a GPU, an answer that passes every case can earn more "
        "points.\n"
        "Otherwise speed is not assessed, and your mark is out of the cases' points alone.\n\n"
        "| Your speed, over the solution's on the same card | Points |\n| --- | --- |\n";
    for (const SpeedBand& band : bench.bands)
        text += app::format("| At least %g | %d |\n", band.ratio, band.points);
    return text;
}

}  // namespace

std::vector<std::string> limitsInWords(const Case& limited) {
    std::vector<std::string> phrases = transformed(limited.limits, limitInWords);
    if (limited.seedArgument)
        phrases.emplace_back("the result changes with the seed, and only then");
    return phrases;
}

std::optional<Finding> diagnoseCount(const Limit& limit, const RunReport& report) {
    const Count& count = *limit.count;
    const double actual = report.count(count.name);
    if (limit.isCeiling ? actual <= limit.bound : actual >= limit.bound) return std::nullopt;
    const std::string what =
        count.isShareOfWork()
            ? app::format("the busiest %s handles %.4g%% of %s, and may handle at most %.15g%%",
                          count.busiest, actual, count.description, limit.bound)
            : app::format("the count of %s is %.15g, and %s %.15g", count.description, actual,
                          limit.isCeiling ? "may be at most" : "must be at least", limit.bound);
    return Finding{count.diagnosis(limit.isCeiling), "The values are right, but " + what + ".",
                   limit.isCeiling ? count.whyTooMany : count.whyTooFew};
}

std::vector<std::string> rulesInWords(const Lab& lab) {
    return {valuesInWords(lab),
            "The checker must find no fault, such as a race or an index out of bounds.",
            "The result must be right whichever order the blocks and warps run in.",
            lab.allowsHostWork
                ? "A kernel must use the data."
                : "Kernels must read the inputs and work out the result. Work that is "
                  "done on the host earns nothing.",
            librariesInWords(lab),
            "An answer that tests whether it is on the emulator or on a GPU earns nothing.",
            app::format("A run on the emulator may take %g s of CPU time and %s of memory. A grid "
                        "of millions of threads gets more time.",
                        lab.seconds, app::bytesText(kCaseLimits.memoryBytes).c_str())};
}

std::string rulesAsMarkdown(const Lab& lab) {
    std::string text =
        "## How it is marked\n\nA case earns all its points or none. These rules hold in every "
        "case:\n\n";
    for (const std::string& rule : rulesInWords(lab)) text += "- " + rule + "\n";
    text += "\n| Case | Points | Further limits | Sizes |\n| --- | --- | --- | --- |\n";
    size_t hidden = 0;
    for (const Case& each : lab.cases) {
        const std::string name =
            lab.stages[each.stage].titleOf(each.isHidden ? hiddenCaseName(++hidden) : each.name);
        const std::string limits = app::join(limitsInWords(each), "; ");
        text += app::format("| %s | %d | %s | %s |\n", tableCell(name).c_str(), each.points,
                            limits.empty() ? "none" : limits.c_str(),
                            each.isHidden ? "hidden" : valuesOf(lab, each).c_str());
    }
    if (hidden > 0)
        text += "\nThe hidden cases have other inputs. They are run when your work is graded.\n";
    if (!lab.otherSources.empty()) {
        text += "\nHand in `" + lab.sourceName() + "`, `" + app::join(lab.otherSources, "`, `") +
                "` and the headers that they include.\n";
    }
    return lab.bench ? text + benchAsMarkdown(lab, *lab.bench) : text;
}

}  // namespace primer::lab
