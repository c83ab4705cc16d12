// lab grade.

#include <cinttypes>

#include <mutex>

#include "app/errors.hpp"
#include "app/progress.hpp"
#include "app/sizes.hpp"
#include "lab/classroom/gradebook.hpp"
#include "lab/classroom/summary.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/text.hpp"
#include "lab/running/parallel.hpp"

namespace primer::lab {
namespace {

struct Shard {
    uint64_t number;  // from 1
    uint64_t count;
};

Shard parseShard(const std::string& text) {
    const size_t slash = text.find('/');
    try {
        if (slash == std::string::npos) throw app::UsageError("it has no /");
        const uint64_t count = app::parseSize(text.substr(slash + 1));
        return {app::parseSize(text.substr(0, slash), 1, count), count};
    } catch (const app::UsageError& error) {
        throw app::UsageError(std::string("--shard takes K/N, such as 2/8: ") + error.what());
    }
}

std::vector<Submission> readClass(const Request& request, const Lab& lab) {
    if (fs::is_regular_file(request.folder))
        throw app::UsageError(request.folder + " is a file. Unpack it, and name the folder.");
    std::error_code missing;
    if (fs::equivalent(request.folder, request.output, missing))
        throw app::UsageError("--out must not be the folder of submissions");
    std::vector<Submission> submissions = findSubmissions(request.folder, lab.name, request.output);
    if (submissions.empty()) throw app::UsageError("there are no submissions in " + request.folder);
    return submissions;
}

// Returns a line for each that could not be graded through no fault of the student's.
std::vector<std::string> gradeAll(const std::vector<const Submission*>& waiting,
                                  const Examiner& examiner, const Gradebook& book, unsigned jobs) {
    app::Progress progress("Grading", waiting.size());
    std::mutex mutex;
    std::vector<std::string> troubles;
    inParallel(waiting.size(), jobs, [&](size_t i) {
        if (wasInterrupted()) return;
        std::string trouble;
        try {
            book.save(*waiting[i], examiner.mark(waiting[i]->source, 1));
        } catch (const std::runtime_error& error) {
            trouble = waiting[i]->student + ": " + error.what();
        }
        const std::lock_guard<std::mutex> lock(mutex);
        progress.advance();
        if (!trouble.empty()) troubles.push_back(printableLine(trouble));
    });
    return troubles;
}

}  // namespace

void gradeClass(const Request& request, app::Report& report) {
    const Lab lab = findLab(request.lab);
    const Shard shard = parseShard(request.shard);
    const std::vector<Submission> submissions = readClass(request, lab);
    const auto examinerFor = [&](uint64_t seed) {
        return Examiner(lab, {seed,
                              request.gpu ? GpuUse::Required : GpuUse::Never,
                              request.isolation(),
                              {request.folder, request.output}});
    };
    // A trial, so that a lab or a machine that does not work leaves no folder tied to it.
    if (!Gradebook::isBegun(request.output)) examinerFor(0);
    const Gradebook book(request.output, lab, request.seed, request.gpu);
    const Examiner examiner = examinerFor(book.seed());

    std::vector<const Submission*> waiting;
    for (size_t i = shard.number - 1; i < submissions.size(); i += shard.count) {
        if (submissions[i].file.empty()) {
            book.save(submissions[i], std::nullopt);
        } else if (!book.has(submissions[i])) {
            waiting.push_back(&submissions[i]);
        }
    }
    report.print("%s, seed %" PRIu64 ", checked on: %s. To grade now: %zu.\n", lab.name.c_str(),
                 book.seed(), app::join(examiner.checkedOn(), ", ").c_str(), waiting.size());
    const std::vector<std::string> troubles =
        gradeAll(waiting, examiner, book, request.jobs > 0 ? request.jobs : usableCores());
    const std::vector<Row> rows = book.publish(submissions);

    app::Json students = app::Json::array();
    for (const Row& row : rows) students.push_back(toJson(row));
    report.set("lab", lab.name);
    report.set("seed", book.seed());
    report.set("checked_on", examiner.checkedOn());
    report.set("max_score", lab.points());
    report.set("to_grade", waiting.size());
    report.set("students", students);
    report.print("%s\nMarks are in %s, and each student's feedback is beside it.\n",
                 summaryOf(rows, submissions.size(), lab.points()).c_str(), book.csvFile().c_str());
    if (wasInterrupted()) {
        report.failWithError("interrupted: run the same command again to go on");
    } else if (!troubles.empty()) {
        report.failWithError(
            "this machine failed on these, which the same command will try again:\n  " +
            app::join(troubles, "\n  "));
    }
}

}  // namespace primer::lab
