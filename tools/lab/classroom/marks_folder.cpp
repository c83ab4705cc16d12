#include "lab/classroom/marks_folder.hpp"

#include <sys/file.h>

#include <memory>
#include <set>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "lab/classroom/summary.hpp"
#include "lab/content/ranges.hpp"
#include "lab/marking/feedback.hpp"

namespace primer::lab {
namespace {

constexpr const char* kChooseAnother = "choose another --out";

const std::set<fs::path> kOwnNames{"run.json",        "records",    "feedback",
                                   "overrides.csv",   "grades.csv", kGradesAsWritten,
                                   "leaderboard.csv", ".lock"};

// Shards take turns at the files that they share. On a file system with no locks they do not,
// and one more run of lab grade makes grades.csv whole.
auto lockOf(const fs::path& folder) {
    std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen((folder / ".lock").c_str(), "a+e"),
                                               std::fclose);
    if (file) flock(fileno(file.get()), LOCK_EX);
    return file;
}

void setAside(RecordedAttempt& attempt) {
    if (attempt.mark) attempt.mark->isStale = true;
}

void beginRegrade(StoredMarks& marks, Enrolment& enrolment) {
    // Another shard, or a run that was stopped, may have begun this regrade already.
    const auto isSetAside = [](const Record& record) {
        return record.isInLastBatch && record.attempt().mark && record.mark() == nullptr;
    };
    if (anyOf(marks.records, isSetAside)) return;
    for (Record& record : marks.records) {
        if (record.isInLastBatch) setAside(record.attempt());
    }
    for (Task& task : enrolment.tasks) task.isDone = task.submission->attempt.file.empty();
}

Mark markFrom(const Marks& marks) {
    Mark mark{
        transformed(marks.cases, &CaseMark::earned), {}, marks.forSpeed.speed, diagnosesOf(marks)};
    if (marks.forSpeed.isAssessed) mark.speedPoints = marks.forSpeed.earned;
    return mark;
}

}  // namespace

bool MarksFolder::owns(const fs::path& file) const {
    const fs::path inner = fs::weakly_canonical(fs::absolute(file))
                               .lexically_relative(fs::weakly_canonical(fs::absolute(folder_)));
    return !inner.empty() && kOwnNames.count(*inner.begin()) > 0;
}

void MarksFolder::refuse(const std::string& why, const std::string& remedy) const {
    throw app::UsageError(folder_.string() + " " + why + ". Nothing was changed: " + remedy + ".");
}

StoredMarks MarksFolder::open(Edits refused) const {
    StoredMarks marks = readMarks(folder_);
    refuseEditedGrades(folder_, marks, overrides(), refused);
    return marks;
}

BegunBatch MarksFolder::begin(const Lab& lab, const Batch& batch,
                              const GradingChoices& choices) const {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error)
        throw app::UsageError("cannot create the folder " + folder_.string() + ": " +
                              error.message());
    const auto lock = lockOf(folder_);
    for (const char* name : {"grades.csv", "leaderboard.csv", "feedback", "records"}) {
        if (!isBegun() && fs::exists(folder_ / name) && !fs::is_empty(folder_ / name))
            refuse("holds grades or feedback that lab did not write", kChooseAnother);
    }
    StoredMarks marks = isBegun() ? open() : StoredMarks{};
    configure(marks, lab, choices);
    if (!isBegun()) {
        makePrivate();
        writeMarks(folder_, marks);
    }
    BegunBatch begun{{}, resultsOf(marks)};
    begun.enrolment = enrol(batch, choices.force, marks);
    if (choices.regrade) beginRegrade(marks, begun.enrolment);
    store(marks);
    return begun;
}

void MarksFolder::configure(StoredMarks& marks, const Lab& lab,
                            const GradingChoices& choices) const {
    RunConfiguration& config = marks.config;
    // A folder that was begun before its lab had points for speed keeps its total.
    const bool mayTime = !isBegun() || choices.regrade || config.timesAnswers();
    RunConfiguration wanted =
        configurationFor(lab, choices.seed.value_or(choices.seedIfNew), choices.usesGpu,
                         mayTime && choices.usesGpu && lab.speedPoints() > 0);
    if (!isBegun()) config = wanted;
    if (config.lab != lab.name) refuse("holds the marks of another lab", kChooseAnother);
    if (choices.seed && *choices.seed != config.seed)
        refuse("was begun with --seed " + std::to_string(config.seed), kChooseAnother);

    const bool isEarlierLab = isAmong(config.fingerprint, lab.earlierFingerprints);
    const bool hasOlderMarks = config.hasOlderMarks || isEarlierLab;
    std::string change;
    if (config.speedFingerprint != wanted.speedFingerprint)
        change = "before the lab's bench or solution changed";
    if (config.usesGpu != wanted.usesGpu) change = config.usesGpu ? "with --gpu" : "without --gpu";
    if (config.fingerprint != wanted.fingerprint && !isEarlierLab)
        change = "before the lab's cases or reference changed";
    if (!change.empty() && !choices.regrade)
        refuse("was begun " + change,
               std::string("give --regrade to grade everyone again, or ") + kChooseAnother);
    // No mark from the old conditions may stand beside the new ones, whichever batch it is from.
    const bool setsAllAside = choices.regrade && (!change.empty() || hasOlderMarks);
    for (Record& record : marks.records) {
        for (RecordedAttempt& each : record.attempts) {
            if (setsAllAside || (each.mark && each.mark->casePoints.size() != wanted.cases.size()))
                setAside(each);
        }
    }
    wanted.hasOlderMarks = hasOlderMarks && !choices.regrade;
    wanted.seed = config.seed;
    wanted.lateRule = {choices.latePenalty.value_or(config.lateRule.percent),
                       choices.due.value_or(config.lateRule.due)};
    config = wanted;
}

// This is done once, so that the owner may then share the folder. One that holds other things too,
// as `--out .` does, keeps its own mode.
void MarksFolder::makePrivate() const {
    for (const char* name : {"feedback", "records"}) fs::create_directory(folder_ / name);
    const std::vector<fs::path> entries = listFolder(folder_);
    std::vector<fs::path> own = filtered(entries, [&](const fs::path& each) { return owns(each); });
    if (own == entries) own.push_back(folder_);
    std::error_code hasNoModes;
    for (const fs::path& each : own)
        fs::permissions(each, fs::perms::group_all | fs::perms::others_all,
                        fs::perm_options::remove, hasNoModes);
}

void MarksFolder::save(const Task& task, const Marks& marks) const {
    const auto lock = lockOf(folder_);
    Record record = readRecord(folder_, task.key);
    // Another batch may have come while this attempt was being graded. It stays pending then.
    if (!record.isEnrolled() ||
        record.attempt().fingerprint != task.submission->attempt.fingerprint)
        return;
    if (record.attempt().mark) record.attempts.push_back(record.attempt());  // the old mark is kept
    record.attempt().mark = markFrom(marks);
    record.attempt().feedback = task.submission->heading() + "\n" + feedbackText(marks);
    writeRecord(folder_, record);
}

void MarksFolder::store(const StoredMarks& marks) const {
    // This comes first, because a mistake in the overrides must leave the folder as it was.
    const Results results = resultsOf(marks, overrides());
    fs::create_directory(folder_ / "feedback");
    writeMarks(folder_, marks);
    if (marks.isUpgraded) makePrivate();
    show(results);
}

void MarksFolder::show(const Results& results) const {
    for (const Grade& grade : results.grades) {
        const fs::path file = folder_ / grade.record.feedbackFile();
        if (fs::exists(file) && grade.feedback() != app::readFileIfPresent(file))
            writePrivateFile(file, grade.feedback(), folder_);
    }
    writeGradesCsv(folder_, results);
    if (results.config.timesAnswers()) {
        writePrivateFile(leaderboardFile(), leaderboardCsvOf(results.grades), folder_);
    } else if (results.config.unassessedPoints > 0) {
        fs::remove(leaderboardFile());
    }
}

Results MarksFolder::publish() const {
    const auto lock = lockOf(folder_);
    Results results = resultsOf(open(), overrides());
    show(results);
    return results;
}

std::string MarksFolder::undo(const fs::path& place) const {
    const auto lock = lockOf(folder_);
    StoredMarks marks = open();
    std::string undone = undoBatch(place, marks);
    store(marks);
    return undone;
}

}  // namespace primer::lab
