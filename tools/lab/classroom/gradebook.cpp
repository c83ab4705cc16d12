#include "lab/classroom/gradebook.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <numeric>
#include <set>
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

Row rowFor(const Submission& submission) {
    return {submission.student,
            submission.id,
            submission.file.empty() ? "unmatched" : "pending",
            submission.isLate,
            submission.file,
            submission.note,
            "feedback/" + submission.key() + ".txt",
            {},
            {},
            fingerprintOf(headingOf(submission) + submission.source)};
}

std::string csvOf(const std::vector<Row>& rows, const Lab& lab) {
    std::vector<std::string> header{"student", "id", "status", "score", "max_score"};
    for (const Case& each : lab.cases) header.push_back(textCell(each.name));
    header.insert(header.end(), {"diagnoses", "late", "file", "note"});

    std::vector<std::vector<std::string>> table{header};
    for (const Row& row : rows) {
        std::vector<std::string> cells{textCell(row.student), textCell(row.id), row.status,
                                       row.isGraded() ? std::to_string(row.score()) : "",
                                       std::to_string(lab.points())};
        for (size_t i = 0; i < lab.cases.size(); ++i)
            cells.push_back(row.isGraded() ? std::to_string(row.points[i]) : "");
        cells.insert(cells.end(), {textCell(app::join(row.diagnoses, " ")), row.late ? "late" : "",
                                   textCell(row.file), textCell(row.note)});
        table.push_back(cells);
    }
    return csvText(table);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Row, student, id, status, late, file, note, feedback, points,
                                   diagnoses, fingerprint)

int Row::score() const {
    return std::accumulate(points.begin(), points.end(), 0);
}

app::Json toJson(const Row& row) {
    app::Json json = nlohmann::json(row);
    json["score"] = row.isGraded() ? app::Json(row.score()) : app::Json();
    return json;
}

bool Gradebook::isBegun(const fs::path& folder) {
    return fs::exists(folder / "run.json");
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
    if (!isBegun(folder_)) {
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

fs::path Gradebook::recordFile(const Submission& submission) const {
    return folder_ / "records" / (submission.key() + ".json");
}

// Nothing if it is missing or damaged, so that the student is graded again.
std::optional<Row> Gradebook::readRecord(const fs::path& file) const {
    try {
        const nlohmann::json record = nlohmann::json::parse(app::readFileIfPresent(file));
        Row row = record.get<Row>();
        if (record.at("seed") != seed_ ||
            (row.isGraded() && row.points.size() != lab_.cases.size()))
            return std::nullopt;
        return row;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

std::optional<Row> Gradebook::find(const Submission& submission) const {
    const Row wanted = rowFor(submission);
    std::optional<Row> saved = readRecord(recordFile(submission));
    if (saved && saved->fingerprint == wanted.fingerprint && fs::exists(folder_ / wanted.feedback))
        return saved;
    return std::nullopt;
}

bool Gradebook::has(const Submission& submission) const {
    return find(submission).has_value();
}

void Gradebook::save(const Submission& submission, const std::optional<Marks>& marks) const {
    Row row = rowFor(submission);
    if (marks) {
        row.status = "graded";
        for (const CaseMark& mark : marks->cases) row.points.push_back(mark.earned());
        row.diagnoses = diagnosesOf(*marks);
    }
    app::Json record{{"schema", app::kSchema}, {"program", "lab"}, {"seed", seed_}};
    record.update(toJson(row));
    // The record comes last, because it says that the work is done.
    app::writeFile(folder_ / row.feedback,
                   headingOf(submission) + (marks ? "\n" + feedbackText(*marks) : ""));
    app::writeFile(recordFile(submission), app::jsonText(record));
}

std::vector<Row> Gradebook::publish(const std::vector<Submission>& submissions) const {
    const FolderLock lock(folder_);
    std::vector<Row> rows;
    std::set<fs::path> current;
    for (const Submission& submission : submissions) {
        rows.push_back(find(submission).value_or(rowFor(submission)));
        current.insert(recordFile(submission));
    }
    for (const fs::path& file : listFolder(folder_ / "records")) {
        if (file.extension() != ".json" || current.count(file) > 0) continue;
        if (std::optional<Row> row = readRecord(file)) {
            row->note = "from an earlier run" + (row->note.empty() ? "" : "; " + row->note);
            rows.push_back(*row);
        }
    }
    app::writeFile(csvFile(), csvOf(rows, lab_));
    return rows;
}

}  // namespace primer::lab
