// Classes to test with. Nothing here compiles an answer, so these tests are quick.
#pragma once

#include <functional>
#include <string>

#include "app/errors.hpp"
#include "desk.hpp"
#include "lab/classroom/marks_folder.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/classroom/summary.hpp"

namespace primer::test {

inline const fs::path kStored = PRIMER_SOURCE_DIR "/tests/lab/data/schema1";

// Each holds its own name.
inline lab::FileSet distinctFiles(const Arguments& names) {
    lab::FileSet files;
    for (const std::string& name : names) files[name] = name;
    return files;
}

// As much of a lab as it takes to find the answers to it.
inline lab::Lab saxpyLinking(const Arguments& otherSources = {}) {
    lab::Lab saxpy;
    saxpy.name = "saxpy";
    saxpy.folder = kLabs / "saxpy";
    saxpy.otherSources = otherSources;
    return saxpy;
}

inline lab::Batch batchOf(const lab::FileSet& files, const Arguments& otherSources = {}) {
    const Desk desk;
    for (const auto& [name, content] : files) desk.write("class" / name, content);
    return lab::readBatch(desk / "class", saxpyLinking(otherSources));
}

// "student|id|file" for each.
inline Arguments matchesIn(const lab::Batch& batch) {
    Arguments lines;
    for (const lab::Submission& each : batch.submissions)
        lines.push_back(each.student.name + "|" + each.student.id + "|" + each.attempt.file);
    return lines;
}

inline std::string refusalOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const app::UsageError& error) {
        return error.what();
    }
    return "nothing was refused";
}

// "label score" for each, or "label status" if there is no score.
inline Arguments scoresIn(const lab::Results& results) {
    Arguments lines;
    for (const lab::Grade& grade : results.grades) {
        const std::optional<double> score = grade.score();
        lines.push_back(grade.student().label() + " " +
                        (score ? lab::scoreText(*score) : nameOf(grade.status())));
    }
    return lines;
}

// The lab "scale" has cases of 2, 4 and 4 points. An answer here starts with the score that it is
// to get: 0, 2, 6 or 10. If it is to be timed, "x" and its ratio follow.
class Classroom : public testing::Test {
protected:
    Classroom() { fs::copy(kStored / "handout/.lab", desk / "lab"); }

    // Does as lab grade does, and stops after `mostToMark` students.
    lab::Results grade(const fs::path& batchName = "class", const lab::GradingChoices& choices = {},
                       int mostToMark = 100) {
        const lab::Lab scale = lab::loadLab(desk / "lab");
        const lab::Batch batch = lab::readBatch(desk / batchName, scale);
        const lab::MarksFolder folder(desk / "marks");
        const lab::BegunBatch begun = folder.begin(scale, batch, choices);
        markedNow = 0;
        replacedNow = begun.enrolment.replaced;
        outdatedNow = begun.enrolment.outdated;
        for (const lab::Task& task : begun.enrolment.tasks) {
            if (task.isDone || markedNow == mostToMark) continue;
            ++markedNow;
            const std::string& source = task.submission->answer.source;
            lab::Marks marks = marksFor(scale, std::stoi(source));
            marks.forSpeed = speedMarkFor(scale, source, begun.before.config.timesAnswers());
            folder.save(task, marks);
        }
        lab::Results results = folder.publish();
        movedNow = lab::movedMarks(begun.before, results);
        return results;
    }

    // Writes a file that is dated some days ago.
    void writeAged(const fs::path& name, const std::string& text, int days) const {
        desk.write(name, text);
        fs::last_write_time(desk / name,
                            fs::last_write_time(desk / name) - std::chrono::hours(24 * days));
    }

    support::Outcome exportTo(const std::string& gradebook, const Arguments& more = {},
                              const std::string& column = "Lab") const {
        desk.write("export.csv", gradebook);
        fs::remove(desk / "import.csv");
        Arguments arguments{"export",   "marks", "--gradebook", "export.csv",
                            "--column", column,  "-o",          "import.csv"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        return desk.lab(arguments);
    }

    // The file that lab export writes, or else its complaint.
    std::string exported(const std::string& gradebook, const Arguments& more = {},
                         const std::string& column = "Lab") {
        const support::Outcome outcome = exportTo(gradebook, more, column);
        said = outcome.out;
        return outcome.succeeded() ? desk.read("import.csv") : outcome.err;
    }

    Desk desk;
    int markedNow = 0;
    Arguments replacedNow;
    Arguments outdatedNow;
    Arguments movedNow;
    int checkersBonus = 0;
    std::string said;

private:
    static lab::SpeedMark speedMarkFor(const lab::Lab& scale, const std::string& source,
                                       bool isAssessed) {
        lab::SpeedMark mark{scale.speedPoints(), isAssessed};
        if (!isAssessed || !scale.bench || !app::contains(source, "x")) return mark;
        const double ratio = std::stod(source.substr(source.find('x') + 1));
        mark.speed = lab::Speed{"A card", 1e-3 / ratio, 100 * ratio, "GB/s", ratio / 10, ratio};
        mark.earned = scale.bench->pointsFor(ratio);
        return mark;
    }

    lab::Marks marksFor(const lab::Lab& scale, int score) const {
        lab::Marks marks;
        int total = 0;
        for (const lab::Case& each : scale.cases) {
            lab::CaseMark& mark = marks.cases.emplace_back();
            mark.name = each.name;
            mark.points = each.points;
            total += each.points;
            if (total > score + checkersBonus)
                mark.finding = lab::Finding{"wrong-values", "Wrong."};
        }
        return marks;
    }
};

}  // namespace primer::test
