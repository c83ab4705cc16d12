#include "lab/classroom/storage.hpp"

#include <utility>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "lab/uploads/file_tree.hpp"

namespace primer::lab {

namespace {

constexpr int kMarksSchema = 2;
constexpr uint64_t kMaxRecordBytes = 64 << 20;

// Gives the file's JSON to `read`, and names the file if that is not as lab wrote it.
template <typename Read>
auto readStored(const fs::path& file, Read read) {
    try {
        const auto json = nlohmann::json::parse(app::readFile(file, kMaxRecordBytes));
        if (json.at("schema") > kMarksSchema)
            throw app::UsageError(file.string() +
                                  " is from a newer CUDA Primer: update this one to read it");
        return read(json);
    } catch (const app::Json::exception& error) {
        throw app::UsageError(file.string() + " is damaged (" + error.what() +
                              ").\n  Restore it from a backup. A student's record may instead be "
                              "deleted, and their batch graded again.");
    }
}

void writeIfChanged(const fs::path& folder, const fs::path& file, nlohmann::json json) {
    json.update({{"schema", kMarksSchema}, {"program", "lab"}});
    const std::string text =
        json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
    if (text != app::readFileIfPresent(file)) writePrivateFile(file, text, folder);
}

fs::path recordFile(const fs::path& folder, const std::string& key) {
    return folder / "records" / (key + ".json");
}

std::string withoutFinalScore(std::string feedback) {
    const size_t start = feedback.rfind(kFinalScore);
    const size_t end = start == std::string::npos ? start : feedback.find('\n', start + 1);
    return end == std::string::npos ? feedback : feedback.erase(start, end + 1 - start);
}

bool showsFeedback(const Record& record) {
    return record.isEnrolled() && (record.attempt().file.empty() || record.mark() != nullptr);
}

// The instructor may have added comments to the feedback's file.
Record withFeedback(Record record, const fs::path& folder, const std::string& key) {
    record.key = key;
    const std::string text = app::readFileIfPresent(folder / record.feedbackFile());
    if (showsFeedback(record) && !text.empty()) record.attempt().feedback = withoutFinalScore(text);
    return record;
}

StoredMarks marksIn(const fs::path& folder, const nlohmann::json& run) {
    std::map<std::string, Record> records;
    std::map<std::string, nlohmann::json> older;
    for (const fs::path& file : listFolder(folder / "records")) {
        // A Mac leaves files such as "._name.json" beside the real ones.
        if (file.extension() != ".json" || isClutter(file)) continue;
        readStored(file, [&](const nlohmann::json& json) {
            if (json["schema"] == kMarksSchema)
                records[file.stem()] = json.get<Record>();
            else
                older[file.stem()] = json;
        });
    }
    StoredMarks marks = run["schema"] == kMarksSchema
                            ? StoredMarks{run.get<RunConfiguration>(), run.at("batches")}
                            : upgradeFromSchema1(folder, run, older);
    // An upgrade that was stopped has left records of both schemas.
    for (const Record& record : std::exchange(marks.records, {}))
        records.emplace(record.key, record);
    for (const auto& [key, record] : records)
        marks.records.push_back(withFeedback(record, folder, key));
    return marks;
}

}  // namespace

Record readRecord(const fs::path& folder, const std::string& key) {
    return readStored(recordFile(folder, key), [&](const nlohmann::json& json) {
        return withFeedback(json.get<Record>(), folder, key);
    });
}

StoredMarks readMarks(const fs::path& folder) {
    const fs::path runFile = folder / "run.json";
    if (!fs::exists(runFile))
        throw app::UsageError(folder.string() +
                              " has no run.json. Name the folder that was lab grade's --out.");
    return readStored(runFile, [&](const nlohmann::json& run) { return marksIn(folder, run); });
}

void writeRecord(const fs::path& folder, const Record& record) {
    // The record comes last, because it says that the work is done.
    const fs::path file = folder / record.feedbackFile();
    if (!showsFeedback(record)) {
        fs::remove(file);
    } else if (withoutFinalScore(app::readFileIfPresent(file)) != record.attempt().feedback) {
        writePrivateFile(file, record.attempt().feedback, folder);
    }
    writeIfChanged(folder, recordFile(folder, record.key), record);
}

void writeMarks(const fs::path& folder, const StoredMarks& marks) {
    // run.json comes last, so that an upgrade or a regrade that is stopped here is begun again.
    for (const Record& record : marks.records) writeRecord(folder, record);
    nlohmann::json run = marks.config;
    run["batches"] = marks.batches;
    writeIfChanged(folder, folder / "run.json", run);
    if (marks.isUpgraded) fs::remove(folder / kSchema1ClassList);
}

void writePrivateFile(const fs::path& file, const std::string& content, const fs::path& folder) {
    const bool isNew = !fs::exists(file);
    app::writeFile(file, content);
    std::error_code hasNoModes;
    const fs::perms shared =
        folder.empty() ? fs::perms::owner_all : fs::status(folder / "records").permissions();
    if (isNew) fs::permissions(file, shared & static_cast<fs::perms>(0666), hasNoModes);
}

}  // namespace primer::lab
