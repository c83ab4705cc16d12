#include "lab/classroom/enrolment.hpp"

#include <map>
#include <set>
#include <tuple>

#include "lab/classroom/identical.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

// The higher is a later attempt, or the instructor's fixed copy of one that could not be graded.
std::tuple<std::string, uint64_t, bool> rankOf(const Row& row) {
    return {row.submitted, row.serial, !row.file.empty()};
}

bool competesWith(const Row& known, const Row& offered) {
    return !known.batch.empty() && known.batch != offered.batch && !known.isRemoved;
}

// A student with a platform's id is real, even if a later download lacks them. A name that came
// only from a file is trusted as long as that file stays.
bool hasLostItsFile(const Row& row, const Batch& batch) {
    if (!row.id.empty()) return false;
    return row.batch.empty() ? batch.phantoms.count(row.student) > 0
                             : row.batch == printable(batch.place);
}

}  // namespace

Enrolment enrol(const Batch& batch, const std::string& starter, const Records& records) {
    std::map<std::string, Row> earlier;
    for (Row& row : records.classList()) {
        // Deleting a student's record is the way to drop them.
        if (row.isChecked() && !records.hasFileFor(row)) continue;
        row.isInLastBatch = false;
        earlier.emplace(row.feedback, row);
    }

    const std::string starterCode = codeFingerprintOf({starter});
    Enrolment enrolment;
    std::vector<Row> rows;
    std::set<std::string> files;
    for (const Submission& submission : batch.submissions) {
        Row row = rowFor(submission);
        row.batch = printable(batch.place);
        row.isInLastBatch = true;
        row.code = codeFingerprintOf(submission.answer());
        if (row.code == starterCode) row.code.clear();
        const auto known = earlier.find(row.feedback);
        if (known != earlier.end() && competesWith(known->second, row)) {
            const Row& other = known->second;
            if (rankOf(other) > rankOf(row)) {
                enrolment.outdated.push_back(row.label());
                continue;
            }
            if (rankOf(other) == rankOf(row) && other.code != row.code)
                enrolment.replaced.push_back(row.label());
        }
        earlier.erase(row.feedback);
        if (!row.file.empty()) files.insert(row.file);
        rows.push_back(row);
        enrolment.submissions.push_back(&submission);
    }

    for (auto& [feedback, row] : earlier) {
        row.isRemoved = row.isRemoved || hasLostItsFile(row, batch);
        const bool hasNoMarks = row.file.empty() || !records.hasFileFor(row);
        const bool isNowAnothersFile = files.count(row.file) > 0;
        if (isNowAnothersFile || (row.isRemoved && hasNoMarks)) {
            records.remove(row);
        } else if (row.status == "pending" || records.hasFileFor(row)) {
            rows.push_back(row);
        }
    }
    records.saveClassList(rows);
    return enrolment;
}

}  // namespace primer::lab
