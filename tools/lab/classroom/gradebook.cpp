#include "lab/classroom/gradebook.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <utility>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "app/report.hpp"
#include "lab/classroom/csv.hpp"
#include "lab/classroom/fingerprint.hpp"
#include "lab/content/field.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/examiner.hpp"
#include "lab/marking/feedback.hpp"

namespace primer::lab {
namespace {

// Shards take turns at the files that they share. On a file system with no locks they do not,
// and one more run of lab grade makes grades.csv whole.
class FolderLock {
public:
    explicit FolderLock(const fs::path& folder)
        : file_(open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
        flock(file_, LOCK_EX);
    }
    ~FolderLock() { close(file_); }
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    int file_;
};

// Of what decides the marks, so that mending a title, a hint or the line endings loses no work.
std::string rulesFingerprintOf(const Lab& lab) {
    nlohmann::json rules = app::readJson(lab.folder / "lab.json");
    for (const char* key : {"title", "order", "advice"}) rules.erase(key);
    return fingerprintOf(rules.dump() +
                         app::join(linesOf(readText(lab.folder / "reference.cpp")), "\n"));
}

std::string headingOf(const Submission& submission) {
    std::string text = "Student: " + printableLine(submission.student) + "\n";
    if (!submission.file.empty()) text += "File: " + printableLine(submission.file) + "\n";
    if (!submission.note.empty())
        text += (submission.file.empty() ? "Not graded: " : "Note: ") +
                printableLine(submission.note) + "\n";
    return text;
}

}  // namespace

const char* Row::status() const {
    if (submission.file.empty()) return "unmatched";
    return marks ? "graded" : "pending";
}

Gradebook::Gradebook(fs::path folder, const Lab& lab, std::optional<uint64_t> seed, bool usesGpu)
    : folder_(std::move(folder)), lab_(lab) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error)
        throw app::UsageError("cannot create the folder " + folder_.string() + ": " +
                              error.message());
    const auto refuse = [&](const std::string& why) {
        throw app::UsageError(folder_.string() + " " + why +
                              ". Nothing was changed: choose another --out.");
    };
    const FolderLock lock(folder_);
    const fs::path file = folder_ / "run.json";
    if (!fs::exists(file)) {
        if (fs::exists(csvFile()) || fs::exists(folder_ / "feedback"))
            refuse("holds grades or feedback that lab did not write");
        app::writeFile(file, app::jsonText({{"schema", app::kSchema},
                                            {"program", "lab"},
                                            {"lab", lab.name},
                                            {"fingerprint", rulesFingerprintOf(lab)},
                                            {"seed", seed.value_or(freshSeed())},
                                            {"gpu", usesGpu}}));
    }
    app::Json begun = app::readSavedRun(file, "lab");
    seed_ = static_cast<uint64_t>(Field(begun, file)["seed"].wholeNumber(0, kMaxSeed));
    if (begun["lab"] != lab.name) refuse("holds the marks of another lab");
    if (begun["fingerprint"] != rulesFingerprintOf(lab))
        refuse("was begun before the lab's cases or reference changed");
    if (seed && *seed != seed_) refuse("was begun with --seed " + std::to_string(seed_));
    if (begun["gpu"] != usesGpu)
        refuse(usesGpu ? "was begun without --gpu" : "was begun with --gpu");
    fs::create_directory(folder_ / "feedback");
    fs::create_directory(folder_ / "records");
}

fs::path Gradebook::feedbackFile(const Row& row) const {
    return folder_ / "feedback" / (row.submission.key() + ".txt");
}

fs::path Gradebook::recordFile(const Row& row) const {
    return folder_ / "records" / (row.submission.key() + ".json");
}

std::optional<Marks> Gradebook::find(const Row& row) const {
    if (row.submission.file.empty() || !fs::exists(feedbackFile(row))) return std::nullopt;
    try {
        const app::Json record = app::Json::parse(app::readFileIfPresent(recordFile(row)));
        if (record.at("fingerprint") != fingerprintOf(row.source)) return std::nullopt;
        Marks marks = marksFrom(record);
        if (marks.seed != seed_ || marks.cases.size() != lab_.cases.size()) return std::nullopt;
        return marks;
    } catch (const app::Json::exception&) {
        return std::nullopt;  // missing or damaged, so it is graded again
    }
}

void Gradebook::save(const Row& row, const Marks& marks) const {
    // The record comes last, because it says that the work is done.
    app::writeFile(feedbackFile(row), headingOf(row.submission) + "\n" + feedbackText(marks));
    app::Json record{{"schema", app::kSchema},
                     {"program", "lab"},
                     {"student", row.submission.student},
                     {"fingerprint", fingerprintOf(row.source)}};
    record.update(toJson(marks));
    app::writeFile(recordFile(row), app::jsonText(record));
}

std::vector<std::string> Gradebook::cellsOf(const Row& row) const {
    const Submission& submission = row.submission;
    std::vector<std::string> cells{
        textCell(submission.student), textCell(submission.id), row.status(),
        row.marks ? std::to_string(row.marks->score()) : "", std::to_string(lab_.points())};
    for (size_t i = 0; i < lab_.cases.size(); ++i)
        cells.push_back(row.marks ? std::to_string(row.marks->cases[i].earned()) : "");
    cells.insert(cells.end(), {textCell(row.marks ? app::join(diagnosesOf(*row.marks), " ") : ""),
                               submission.isLate ? "late" : "", textCell(submission.file),
                               textCell(submission.note)});
    return cells;
}

void Gradebook::publish(std::vector<Row>& rows) const {
    std::vector<std::string> header{"student", "id", "status", "score", "max_score"};
    for (const Case& each : lab_.cases) header.push_back(textCell(each.name));
    header.insert(header.end(), {"diagnoses", "late", "file", "note"});

    const FolderLock lock(folder_);
    std::vector<std::vector<std::string>> table{header};
    for (Row& row : rows) {
        row.marks = find(row);
        table.push_back(cellsOf(row));
        if (!row.submission.file.empty()) continue;
        fs::remove(recordFile(row));  // it would vouch for the feedback that this replaces
        app::writeFile(feedbackFile(row), headingOf(row.submission));
    }
    app::writeFile(csvFile(), csvText(table));
}

}  // namespace primer::lab
