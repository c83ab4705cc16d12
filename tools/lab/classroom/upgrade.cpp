// Reads what earlier releases stored in a marks folder. No other file knows those formats.
//
// Schema 1 had one attempt in each record, and was released in two shapes. The first had no
// class.json, and kept the cases, full marks and pending students only in grades.csv. A folder of
// the second shape may still hold records of the first.
#include <sys/stat.h>

#include "app/files.hpp"
#include "app/text.hpp"
#include "lab/classroom/csv.hpp"
#include "lab/classroom/storage.hpp"

namespace primer::lab {
namespace {

using Json = nlohmann::json;
using Rows = std::map<std::string, Json>;  // records, or entries of class.json, by key

RunConfiguration configurationIn(const Json& run) {
    RunConfiguration config{run.at("lab"), run.at("fingerprint"), run.at("seed"), run.at("gpu")};
    config.cases = run.value("cases", config.cases);
    config.maxScore = run.value("max_score", 0);
    config.lateRule = {run.value("late_penalty", 0.0), run.value("due", "")};
    config.hasOlderMarks = run.value("older_marks", false);
    config.speedFingerprint = run.value("speed_fingerprint", "");
    config.unassessedPoints = run.value("unassessed_points", 0);
    if (config.timesAnswers() && !config.cases.empty()) config.cases.pop_back();  // the speed
    return config;
}

// Adds the row's attempt, with no mark. The student and their standing become the row's.
RecordedAttempt& addRow(const Json& row, Record& record) {
    record.student = {row.at("student"), row.at("id"), row.value("platform", Platform::None)};
    record.superseded = row.value("superseded", record.superseded);
    record.isInLastBatch = row.value("in_last_batch", true);
    if (row.value("removed", false)) record.removedByBatch = 0;
    const std::string submitted = row.value("submitted", "");
    RecordedAttempt attempt{
        {row.at("file"),
         row.value("note", ""),
         Content::OwnCode,
         {submitted, submitted, row.value("late", false), row.value("serial", uint64_t{0})},
         row.value("fingerprint", ""),
         row.value("code", ""),
         row.value("return_as", "")},
        0,
        row.value("batch", "")};
    // class.json left out the code of an untouched starter.
    if (!attempt.place.empty() && !attempt.file.empty() && attempt.code.empty())
        attempt.content = Content::Starter;
    // The first shape did not keep the platform, but the file's path shows it.
    for (const fs::path& part : fs::path(attempt.file)) {
        for (const PlatformName& name : readingsOf(part)) {
            if (record.student.platform != Platform::None || name.id != record.student.id) continue;
            record.student.platform = name.platform;
            attempt.returnAs = feedbackNameFor(name);
        }
    }
    return record.attempts.emplace_back(attempt);
}

// `listed` is the row in class.json, which may be about a later attempt than `saved` is.
void addMarked(const Json& saved, const Json& listed, const RunConfiguration& config,
               Record& record) {
    const Json& row = listed.at("fingerprint") == saved.at("fingerprint") ? listed : saved;
    // Of a mark that a regrade had set aside, only the total was kept.
    if (const Json previous = saved.value("previous_score", Json()); !previous.is_null())
        addRow(row, record).mark = Mark{{previous.get<int>()}, {}, {}, {}, true};
    RecordedAttempt& attempt = addRow(row, record);
    if (saved.at("status") != nameOf(Status::Graded)) return;
    Mark mark{saved.at("points"), {}, {}, saved.at("diagnoses")};
    if (config.timesAnswers() && !mark.casePoints.empty()) {
        mark.speedPoints = mark.casePoints.back();
        mark.casePoints.pop_back();
    }
    if (Json speed = saved.value("speed", Json()); !speed.is_null()) {
        speed["shareOfPeak"] = speed.at("share_of_peak");
        mark.speed = speed.get<Speed>();
    }
    mark.isStale = saved.at("seed") != config.seed || mark.casePoints.size() != config.cases.size();
    attempt.mark = mark;
}

// No dates were kept. If the file and its zip are gone, it was at least older than its feedback.
int64_t dateOf(const RecordedAttempt& attempt, const fs::path& feedback) {
    const fs::path place = attempt.place;
    for (const fs::path& file : {place / attempt.file, place, feedback}) {
        struct stat status{};
        if (stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode)) return status.st_mtime;
    }
    return 0;
}

void recoverFirstShape(const fs::path& folder, RunConfiguration& config, Rows& saved,
                       Rows& listed) {
    const CsvTable table(app::readFileIfPresent(folder / "grades.csv"), folder / "grades.csv",
                         [](const CsvRow& row) { return row.at(0) == "student"; });
    const size_t firstCase = table.column({"max_score"}).value_or(0) + 1;
    for (size_t i = firstCase; i < table.column({"diagnoses"}).value_or(0); ++i)
        config.cases.push_back(table.header().at(i));
    for (const CsvRow& line : table.rows()) {
        const auto cell = [&](const char* heading) { return line.at(table.column({heading})); };
        const std::string key = Student{cell("student"), cell("id")}.key();
        if (saved.count(key) > 0) {
            saved[key]["in_last_batch"] = !app::startsWith(cell("note"), "from an earlier run");
        } else if (cell("status") == nameOf(Status::Pending)) {
            listed[key] = {
                {"student", cell("student")}, {"id", cell("id")}, {"file", cell("file")}};
        }
    }
    // These two come from the records and the feedback, because grades.csv may be gone.
    for (const auto& [key, record] : saved) {
        while (config.cases.size() < record.at("points").size())
            config.cases.push_back("case " + std::to_string(config.cases.size() + 1));
        const std::string feedback =
            app::readFileIfPresent(folder / Record{{}, key}.feedbackFile());
        const size_t outOf = feedback.find(" of ", feedback.rfind("\nScore: "));
        if (outOf != std::string::npos)
            config.maxScore = static_cast<int>(std::strtol(&feedback[outOf + 4], nullptr, 10));
    }
}

}  // namespace

StoredMarks upgradeFromSchema1(const fs::path& folder, const Json& run, Rows saved) {
    StoredMarks marks{configurationIn(run), {}, {}, true};
    // A damaged list costs no marks, because those are in the records.
    Json list = Json::parse(app::readFileIfPresent(folder / kSchema1ClassList), nullptr, false);
    Rows listed;
    for (const Json& row : list.contains("students") ? list["students"] : Json())
        listed[fs::path(row.at("feedback").get<std::string>()).stem()] = row;
    if (!run.contains("cases")) recoverFirstShape(folder, marks.config, saved, listed);
    listed.insert(saved.begin(), saved.end());

    Platform platform = Platform::None;
    for (const auto& [key, row] : listed) {
        // Deleting the record of a student who had been marked was the way to drop them.
        if (saved.count(key) == 0 && row.value("status", "") == nameOf(Status::Graded)) continue;
        Record& record = marks.records.emplace_back(Record{{}, key});
        if (saved.count(key) > 0) {
            addMarked(saved[key], row, marks.config, record);
            record.attempt().feedback = app::readFileIfPresent(folder / record.feedbackFile());
        }
        if (saved.count(key) == 0 || saved[key]["fingerprint"] != row.at("fingerprint"))
            addRow(row, record);
        record.attempt().timing.modified = dateOf(record.attempt(), folder / record.feedbackFile());
        platform = std::max(platform, record.student.platform);
    }
    // With no file, a record of the first shape does not show whose its id is. Its classmates' do.
    for (Record& record : marks.records) {
        Student& student = record.student;
        if (student.platform == Platform::None && !student.id.empty()) student.platform = platform;
    }
    return marks;
}

}  // namespace primer::lab
