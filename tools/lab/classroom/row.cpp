#include "lab/classroom/row.hpp"

#include <numeric>

#include "lab/classroom/fingerprint.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {

// NOLINTNEXTLINE(readability-identifier-naming)
NLOHMANN_JSON_SERIALIZE_ENUM(Platform, {{Platform::None, ""},
                                        {Platform::Canvas, "canvas"},
                                        {Platform::AnonymousCanvas, "canvas-anonymous"},
                                        {Platform::Moodle, "moodle"},
                                        {Platform::Blackboard, "blackboard"},
                                        {Platform::Brightspace, "brightspace"}})

namespace {

std::string fingerprintOfSubmission(const Submission& submission) {
    std::string text = headingOf(submission) + submission.source;
    for (const auto& [name, content] : submission.otherFiles) text += '\0' + name + '\0' + content;
    return fingerprintOf(text);
}

// The first records did not keep the platform, but the file's path shows it.
void recoverOrigin(Row& row) {
    for (const fs::path& part : fs::path(row.file)) {
        for (const PlatformName& name : readingsOf(part)) {
            if (name.id != row.id) continue;
            row.platform = name.platform;
            row.returnAs = feedbackNameFor(name);
            return;
        }
    }
}

app::Json commonJson(const Row& row) {
    return {{"student", row.student},
            {"id", row.id},
            {"status", row.status},
            {"late", row.late},
            {"file", row.file},
            {"note", row.note},
            {"feedback", row.feedback},
            {"points", row.points},
            {"diagnoses", row.diagnoses},
            {"fingerprint", row.fingerprint},
            {"score", scoreJson(row.checkedScore())},
            {"previous_score", scoreJson(row.previousScore)},
            {"speed", row.speed ? toJson(*row.speed) : app::Json()},
            {"platform", row.platform},
            {"submitted", row.submitted}};
}

}  // namespace

std::optional<int> Row::checkedScore() const {
    if (!isChecked()) return std::nullopt;
    return std::accumulate(points.begin(), points.end(), 0);
}

std::optional<double> Row::score() const {
    if (overriddenScore) return overriddenScore;
    const std::optional<int> checked = checkedScore();
    if (!checked || isRemoved) return std::nullopt;
    return roundedToHundredths(*checked * (1 - latePenalty / 100));
}

std::string Row::finalStatus() const {
    if (score()) return "graded";
    return isRemoved ? "removed" : status;
}

std::string Row::label() const {
    return id.empty() || id == student ? student : student + " (" + id + ")";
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
    Row row;
    row.student = submission.student;
    row.id = submission.id;
    row.status = submission.file.empty() ? "unmatched" : "pending";
    row.late = submission.origin.isLate;
    row.file = submission.file;
    row.note = submission.note;
    row.feedback = "feedback/" + submission.key() + ".txt";
    row.fingerprint = fingerprintOfSubmission(submission);
    row.platform = submission.origin.platform;
    row.submitted = submission.origin.submitted;
    row.serial = submission.origin.serial;
    row.returnAs = feedbackNameFor(submission.origin);
    return row;
}

app::Json savedJson(const Row& row) {
    app::Json json = commonJson(row);
    json.update({{"serial", row.serial},
                 {"return_as", row.returnAs},
                 {"code", row.code},
                 {"batch", row.batch},
                 {"superseded", row.superseded},
                 {"in_last_batch", row.isInLastBatch},
                 {"removed", row.isRemoved}});
    return json;
}

Row rowFromSavedJson(const app::Json& json) {
    Row row;
    json.at("student").get_to(row.student);
    json.at("id").get_to(row.id);
    json.at("status").get_to(row.status);
    json.at("late").get_to(row.late);
    json.at("file").get_to(row.file);
    json.at("note").get_to(row.note);
    json.at("feedback").get_to(row.feedback);
    json.at("points").get_to(row.points);
    json.at("diagnoses").get_to(row.diagnoses);
    json.at("fingerprint").get_to(row.fingerprint);
    if (!json.contains("platform")) {
        recoverOrigin(row);
        return row;
    }
    if (!json.at("previous_score").is_null())
        row.previousScore = json.at("previous_score").get<int>();
    if (!json.value("speed", app::Json()).is_null()) row.speed = speedFromJson(json.at("speed"));
    json.at("platform").get_to(row.platform);
    json.at("submitted").get_to(row.submitted);
    json.at("serial").get_to(row.serial);
    json.at("return_as").get_to(row.returnAs);
    json.at("code").get_to(row.code);
    json.at("batch").get_to(row.batch);
    row.superseded = json.value("superseded", row.superseded);
    json.at("in_last_batch").get_to(row.isInLastBatch);
    json.at("removed").get_to(row.isRemoved);
    return row;
}

app::Json toJson(const Row& row) {
    app::Json json = commonJson(row);
    json.update({{"status", row.finalStatus()},
                 {"score", scoreJson(row.score())},
                 {"checked_score", scoreJson(row.checkedScore())},
                 {"late_penalty", scoreJson(row.latePenalty)},
                 {"override", scoreJson(row.overriddenScore)},
                 {"override_note", row.overrideNote},
                 {"same_as", row.sameAs}});
    return json;
}

}  // namespace primer::lab
