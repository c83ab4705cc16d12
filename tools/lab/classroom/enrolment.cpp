#include "lab/classroom/enrolment.hpp"

#include <map>
#include <set>
#include <tuple>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"
#include "lab/running/answer.hpp"
#include "lab/uploads/file_tree.hpp"

namespace primer::lab {
namespace {

// An instructor's own labs may all ask for a function of the same name.
bool isNamedForANeighbourOf(const Lab& lab, const fs::path& file) {
    const fs::path folder = lab.folder.parent_path() / versionOf(file.stem(), lab.name).base;
    std::error_code missing;
    return !isNamedForLab(file, lab.name) && fs::exists(folder / "lab.json", missing) &&
           !fs::equivalent(folder, lab.folder, missing);
}

// The higher is a later attempt, or the instructor's fixed copy of one that could not be graded.
// All are equal where the names show no order.
std::tuple<std::string, uint64_t, bool> rankOf(const Attempt& attempt) {
    const Timing& timing = attempt.timing;
    const bool isOrdered = !timing.submitted.empty() || timing.serial > 0;
    return {timing.submitted, timing.serial, isOrdered && !attempt.file.empty()};
}

bool isSameWork(const RecordedAttempt& known, const Attempt& offered) {
    return !known.isUndone && (known.fingerprint == offered.fingerprint ||
                               (!known.code.empty() && known.code == offered.code));
}

bool isOutdated(const RecordedAttempt& offered, const Record& record) {
    const RecordedAttempt& known = record.attempt();
    if (record.removedByBatch || known.fingerprint == offered.fingerprint) return false;
    if (known.content != offered.content && !isSameWork(known, offered))
        return known.content > offered.content;
    // What a folder holds now is what the instructor has chosen to leave in it.
    if (known.place.empty() || (known.place == offered.place && fs::is_directory(known.place)))
        return false;
    if (rankOf(known) != rankOf(offered)) return rankOf(known) > rankOf(offered);
    if (isSameWork(known, offered)) return false;
    // Work that was replaced stays replaced, or else each download would undo a corrected copy.
    return known.timing.modified > offered.timing.modified ||
           record.superseded.count(fingerprintOf(offered.place + '\0' + offered.code)) > 0 ||
           anyOf(record.attempts,
                 [&](const RecordedAttempt& each) { return isSameWork(each, offered); });
}

// A student whom a platform has named is real, even if a later download lacks them. A name that
// came only from a file is trusted as long as that file stays.
bool hasLostItsFile(const Record& record, const Batch& batch) {
    if (!record.student.id.empty() || record.student.platform != Platform::None) return false;
    const std::string& place = record.attempt().place;
    return place.empty() ? batch.falseStudents.count(record.student.name) > 0
                         : place == printable(batch.place);
}

// Returns whether the offered attempt counts.
bool offer(RecordedAttempt offered, bool force, Record& record, Enrolment& enrolment) {
    std::vector<RecordedAttempt>& attempts = record.attempts;
    bool isKept = false;
    // An attempt that another download has too, or that was undone, need not be graded again.
    for (const RecordedAttempt& earlier : attempts) {
        if (earlier.fingerprint != offered.fingerprint) continue;
        isKept = isKept || !earlier.isUndone;
        offered.mark = earlier.mark;
        if (!earlier.feedback.empty()) offered.feedback = earlier.feedback;
    }
    if (record.isEnrolled()) {
        const RecordedAttempt& known = record.attempt();
        if (known.fingerprint == offered.fingerprint && known.place == offered.place) return true;
        if (!force && isOutdated(offered, record)) {
            enrolment.outdated.push_back(record.student.label());
            // It is kept, because it may show that the same code was in on time.
            if (!isKept) attempts.insert(attempts.begin(), offered);
            return false;
        }
        if (known.place != offered.place && rankOf(known) == rankOf(offered) &&
            !isSameWork(known, offered))
            enrolment.replaced.push_back(record.student.label());
    }
    attempts.push_back(offered);
    return true;
}

// The place of each submission's record, which is added if need be. A name may change between
// downloads, so a platform's id finds the student too, unless two names share it or the file's name
// has another id in it too.
std::vector<size_t> findRecords(const Batch& batch, std::vector<Record>& records) {
    std::map<std::string, size_t> byKey;
    std::map<std::pair<Platform, std::string>, size_t> byId;
    for (size_t i = 0; i < records.size(); ++i) {
        byKey.emplace(records[i].key, i);
        if (!records[i].student.id.empty()) byId.emplace(records[i].student.platformId(), i);
    }
    std::set<std::pair<Platform, std::string>> seen;
    for (const Submission& each : batch.submissions) {
        if (!seen.insert(each.student.platformId()).second ||
            !otherPossibleOwners(each.student, each.attempt.file).empty())
            byId.erase(each.student.platformId());
    }
    std::vector<size_t> places;
    for (const Submission& each : batch.submissions) {
        const auto sameId = byId.find(each.student.platformId());
        const size_t otherwise = sameId != byId.end() ? sameId->second : records.size();
        places.push_back(byKey.emplace(each.student.key(), otherwise).first->second);
        if (places.back() == records.size()) records.push_back({each.student, each.student.key()});
    }
    return places;
}

bool wasChangedBy(int batch, const StoredMarks& marks) {
    const auto isFromIt = [&](const RecordedAttempt& each) {
        return each.batch == batch && !each.isUndone;
    };
    return anyOf(marks.records, [&](const Record& record) {
        return record.removedByBatch == batch || anyOf(record.attempts, isFromIt);
    });
}

}  // namespace

void refuseAnotherLabsBatch(const Batch& batch, const Lab& lab) {
    const auto hasCode = [](const Submission& each) { return !each.attempt.code.empty(); };
    const size_t answers = countIf(batch.submissions, hasCode);
    std::vector<std::string> foreign;
    for (const Submission& each : batch.submissions) {
        // One or two students may have got the function's name wrong, but not a class.
        const bool mayBeMistake = answers <= 2 && isNamedForLab(each.fileName, lab.name);
        if (hasCode(each) && (isNamedForANeighbourOf(lab, each.fileName) ||
                              (!mayBeMistake && each.attempt.content == Content::OtherCode)))
            foreign.push_back(printableLine(each.attempt.file));
    }
    if (2 * foreign.size() <= answers) return;
    throw app::UsageError(app::format(
        "%s seems to be for another lab than %s. %zu of its %zu answers, such as %s, have no "
        "function %s, or have another lab's name.\n  Nothing was changed. To grade it anyway, "
        "give --force.",
        batch.place.c_str(), lab.name.c_str(), foreign.size(), answers, foreign.front().c_str(),
        lab.stages.front().function.c_str()));
}

Enrolment enrol(const Batch& batch, bool force, StoredMarks& marks) {
    const int number = static_cast<int>(marks.batches.size()) + 1;
    for (Record& record : marks.records) record.isInLastBatch = false;
    Enrolment enrolment;
    std::set<std::string> files;
    const std::vector<size_t> places = findRecords(batch, marks.records);
    for (size_t i = 0; i < places.size(); ++i) {
        const Submission& submission = batch.submissions[i];
        Record& record = marks.records[places[i]];
        RecordedAttempt offered{submission.attempt, number, printable(batch.place)};
        offered.feedback = submission.heading();
        if (!offer(offered, force, record, enrolment)) continue;
        record.student = submission.student;
        record.isInLastBatch = true;
        record.removedByBatch.reset();
        if (!offered.file.empty()) files.insert(printable(offered.file));
        enrolment.tasks.push_back({&submission, record.key, record.status() != Status::Pending});
    }

    for (Record& record : marks.records) {
        if (record.isInLastBatch || !record.isEnrolled() || record.removedByBatch) continue;
        const bool isNowAnothersFile = files.count(record.attempt().file) > 0;
        const bool isPassedOver = isAmong(record.student.label(), enrolment.outdated);
        if (isNowAnothersFile || (!isPassedOver && hasLostItsFile(record, batch)))
            record.removedByBatch = number;
    }
    if (wasChangedBy(number, marks)) marks.batches.push_back(printable(batch.place));
    return enrolment;
}

std::string undoBatch(const fs::path& place, StoredMarks& marks) {
    std::vector<std::string> known;
    for (int batch = static_cast<int>(marks.batches.size()); batch > 0; --batch) {
        if (!wasChangedBy(batch, marks)) continue;
        known.push_back(marks.batches[batch - 1]);
        if (!place.empty() && known.back() != printable(place)) continue;
        for (Record& record : marks.records) {
            if (record.removedByBatch == batch) record.removedByBatch.reset();
            for (RecordedAttempt& attempt : record.attempts) {
                if (attempt.batch != batch) continue;
                attempt.isUndone = true;
                record.isInLastBatch = false;
            }
        }
        return known.back();
    }
    throw app::UsageError(app::trimmed("there is no such batch to undo." +
                                       listUnder("These can be undone, from the latest:", known)));
}

}  // namespace primer::lab
