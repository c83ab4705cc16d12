// lab grade.
#include <algorithm>
#include <cinttypes>
#include <map>
#include <mutex>

#include "app/errors.hpp"
#include "app/progress.hpp"
#include "app/sizes.hpp"
#include "lab/classroom/gradebook.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/running/parallel.hpp"

namespace primer::lab {
namespace {

constexpr size_t kMaxStudents = 10'000;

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

std::vector<Row> readClass(const Request& request, const Lab& lab) {
    if (fs::is_regular_file(request.folder))
        throw app::UsageError(request.folder + " is a file. Unpack it, and name the folder.");
    std::error_code missing;
    if (fs::equivalent(request.folder, request.output, missing))
        throw app::UsageError("--out must not be the folder of submissions");
    const std::vector<Submission> submissions =
        findSubmissions(request.folder, lab.name, request.output);
    if (submissions.empty()) throw app::UsageError("there are no submissions in " + request.folder);
    if (submissions.size() > kMaxStudents)
        throw app::UsageError(request.folder + " has more than the limit of 10000 students");

    std::vector<Row> rows;
    for (const Submission& submission : submissions) {
        Row& row = rows.emplace_back(Row{submission, "", {}});
        try {
            if (!submission.file.empty()) row.source = readText(request.folder / submission.file);
        } catch (const app::UsageError& error) {
            row.submission.file.clear();
            row.submission.note = error.what();
        }
    }
    return rows;
}

// Returns how many could not be graded through no fault of the student's. Their notes say why.
size_t gradeAll(const std::vector<Row*>& rows, const Examiner& examiner, const Gradebook& book,
                unsigned jobs) {
    app::Progress progress("Grading", rows.size());
    std::mutex mutex;
    size_t troubles = 0;
    inParallel(rows.size(), jobs, [&](size_t i) {
        if (wasInterrupted()) return;
        Row& row = *rows[i];
        std::string trouble;
        try {
            book.save(row, examiner.mark(row.source, 1));
        } catch (const std::runtime_error& error) {
            trouble = error.what();
        }
        const std::lock_guard<std::mutex> lock(mutex);
        progress.advance();
        if (trouble.empty() || wasInterrupted()) return;
        row.submission.note = trouble;
        ++troubles;
    });
    return troubles;
}

app::Json toJson(const Row& row, const Gradebook& book) {
    const Submission& submission = row.submission;
    app::Json json{{"student", submission.student},
                   {"id", submission.id},
                   {"status", row.status()},
                   {"score", nullptr},
                   {"diagnoses", app::Json::array()},
                   {"late", submission.isLate},
                   {"file", submission.file.string()},
                   {"note", submission.note},
                   {"feedback", book.feedbackFile(row).string()}};
    if (row.marks)
        json.update({{"score", row.marks->score()}, {"diagnoses", diagnosesOf(*row.marks)}});
    return json;
}

void printClass(const std::vector<Row>& rows, const Lab& lab, app::Report& report) {
    size_t graded = 0;
    size_t full = 0;
    double total = 0;
    std::map<std::string, size_t> students;  // by diagnosis
    for (const Row& row : rows) {
        if (!row.marks) continue;
        ++graded;
        full += row.marks->areFull() ? 1 : 0;
        total += row.marks->score();
        for (const std::string& diagnosis : diagnosesOf(*row.marks)) ++students[diagnosis];
    }
    report.print("%zu of %zu students are graded.", graded, rows.size());
    if (graded > 0)
        report.print(" The mean is %.1f of %d, and %zu got full marks.",
                     total / static_cast<double>(graded), lab.points(), full);
    report.print("\n");

    std::multimap<size_t, std::string, std::greater<>> commonest;
    for (const auto& [diagnosis, count] : students) commonest.emplace(count, diagnosis);
    if (!commonest.empty()) report.print("\nStudents with each diagnosis:\n");
    for (const auto& [count, diagnosis] : commonest)
        report.print("  %4zu  %s\n", count, diagnosis.c_str());

    const char* heading = "\nNot graded:\n";
    for (const Row& row : rows) {
        if (row.marks || row.submission.note.empty() ||
            app::startsWith(row.submission.note, "passed over"))
            continue;
        report.print("%s  %s: %s\n", std::exchange(heading, ""),
                     printableLine(row.submission.student).c_str(),
                     printableLine(row.submission.note).c_str());
    }
}

}  // namespace

void gradeClass(const Request& request, app::Report& report) {
    const Lab lab = findLab(request.lab);
    const Shard shard = parseShard(request.shard);
    std::vector<Row> rows = readClass(request, lab);
    const GpuUse gpu = request.gpu ? GpuUse::Required : GpuUse::Never;

    // A machine that cannot grade must not leave a folder begun.
    const Sandbox sandbox(request.isolation(), {});
    const Gradebook book(request.output, lab, request.seed, request.gpu);
    const Examiner examiner(
        lab, {book.seed(), gpu, request.isolation(), {request.folder, request.output}});
    std::vector<Row*> waiting;
    for (size_t i = shard.number - 1; i < rows.size(); i += shard.count) {
        if (!rows[i].submission.file.empty() && !book.find(rows[i])) waiting.push_back(&rows[i]);
    }
    report.print("%s, seed %" PRIu64 ", checked on: %s. To grade now: %zu.\n", lab.name.c_str(),
                 book.seed(), app::join(examiner.checkedOn(), ", ").c_str(), waiting.size());
    const size_t troubles =
        gradeAll(waiting, examiner, book, request.jobs > 0 ? request.jobs : usableCores());
    book.publish(rows);

    app::Json students = app::Json::array();
    for (const Row& row : rows) students.push_back(toJson(row, book));
    report.set("lab", lab.name);
    report.set("seed", book.seed());
    report.set("checked_on", examiner.checkedOn());
    report.set("max_score", lab.points());
    report.set("to_grade", waiting.size());
    report.set("students", students);
    printClass(rows, lab, report);
    report.print("\nMarks are in %s, and each student's feedback is beside it.\n",
                 book.csvFile().c_str());
    if (wasInterrupted() || troubles > 0) {
        report.failWithError(std::string(wasInterrupted()
                                             ? "interrupted"
                                             : "this machine failed on some submissions") +
                             ": run the same command again to go on");
    }
}

}  // namespace primer::lab
