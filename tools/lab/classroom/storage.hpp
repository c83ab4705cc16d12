// Reads and writes run.json, records/ and feedback/. Each student has files of their own, so that
// shards do not write to one file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lab/classroom/record.hpp"
#include "lab/classroom/run_configuration.hpp"
#include "lab/content/json_optional.hpp"

namespace primer::lab {

// NOLINTBEGIN(readability-identifier-naming)
// These members' names are the keys of schema 2. To rename one is to change the schema.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Speed, gpu, seconds, rate, unit, shareOfPeak, ratio)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mark, casePoints, speedPoints, speed, diagnoses, isStale)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, submitted, firstSubmitted, isLate, serial, modified)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedAttempt, file, note, content, timing, fingerprint, code,
                                   returnAs, batch, place, isUndone, mark, feedback)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Student, name, id, platform)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, student, attempts, superseded, removedByBatch,
                                   isInLastBatch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LateRule, percent, due)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunConfiguration, lab, fingerprint, seed, usesGpu, cases,
                                   maxScore, lateRule, hasOlderMarks, speedFingerprint,
                                   unassessedPoints)
// NOLINTEND(readability-identifier-naming)

struct StoredMarks {
    RunConfiguration config;
    std::vector<std::string> batches{};  // the folder or zip of each that changed anything
    std::vector<Record> records{};
    bool isUpgraded = false;  // the folder itself is still as an earlier release wrote it
};

// Changes nothing in the folder. Throws UsageError if lab grade did not write it, or it is damaged.
StoredMarks readMarks(const fs::path& folder);
Record readRecord(const fs::path& folder, const std::string& key);

void writeMarks(const fs::path& folder, const StoredMarks& marks);
void writeRecord(const fs::path& folder, const Record& record);

// Begins the last line of the feedback, if the score that counts is not the checked one.
constexpr const char* kFinalScore = "\nFinal score: ";

// A new file is for its owner alone, or for those who share the marks folder that it is part of.
void writePrivateFile(const fs::path& file, const std::string& content,
                      const fs::path& folder = {});

constexpr const char* kSchema1ClassList = "class.json";

// `saved` has the files of records/, by key. Throws app::Json::exception if one is damaged.
StoredMarks upgradeFromSchema1(const fs::path& folder, const nlohmann::json& run,
                               std::map<std::string, nlohmann::json> saved);

}  // namespace primer::lab
