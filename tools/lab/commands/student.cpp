// lab list, start, check and hint.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/handout.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/running/parallel.hpp"

namespace primer::lab {

void listLabs(const std::string& given, app::Report& report) {
    const fs::path folder = given.empty() ? shippedLabsFolder() : fs::path(given);
    app::Json entries = app::Json::array();
    for (const Lab& lab : labsIn(folder)) {
        entries.push_back({{"name", lab.name},
                           {"title", lab.title},
                           {"max_score", lab.points()},
                           {"folder", lab.folder.string()}});
        report.print("%2zu  %-14s %s\n", entries.size(), lab.name.c_str(),
                     printableLine(lab.title).c_str());
    }
    if (entries.empty()) throw app::UsageError("there are no labs in " + folder.string());
    report.set("labs", entries);
    if (given.empty()) report.print("\nTo begin: lab start hello my-hello\n");
}

void startLab(const NewFolderOptions& options, app::Report& report) {
    const Lab lab = findLab(options.name);
    const fs::path folder = options.folder;
    FileSet files;
    addFiles(files, lab.folder / "README.md", "README.md");
    files["README.md"] += "\n" + rulesAsMarkdown(lab);
    addFiles(files, lab.folder / "starter.cu", lab.sourceName());
    if (fs::is_directory(lab.folder / "starter")) addFiles(files, lab.folder / "starter", "");
    // So that the folder can be handed out, and checked with no sight of the lab's own.
    std::error_code notShipped;
    if (!fs::equivalent(lab.folder, shippedLabsFolder() / lab.name, notShipped)) {
        // This throws if the lab's own code does not build, and prints the warnings about lab.json.
        const Grader trial(lab, {freshSeed()});
        addFilesForStudent(files, lab, kOwnFolder);
    }
    addEditorFiles(files, folder);
    writeNewFiles(files, folder);
    if (lab.bench && !lab.bench->stated)
        std::fputs(
            "lab: warning: the bench states no rate, so lab bench has nothing to compare with in "
            "this handout. On a GPU, lab verify prints one.\n",
            stderr);
    report.set("lab", lab.name);
    report.set("file", (folder / lab.sourceName()).string());
    report.print("Read %s, edit %s, and then run: lab check %s\n", (folder / "README.md").c_str(),
                 (folder / lab.sourceName()).c_str(), shellWord(folder).c_str());
}

// The first case that fails, or else the last.
static void drawOneCase(const Grader& grader, const Answer& answer, const Marks& marks,
                        const std::string& file, app::Report& report) {
    app::requireSafeOutput(file, app::profilePageKind());
    size_t index = 0;
    while (index + 1 < marks.cases.size() && !marks.cases[index].finding) ++index;
    const std::string name = printableLine(marks.cases.at(index).fullName());
    const std::string page = grader.pageOf(answer, index);
    if (page.empty()) {
        report.print("No page was written: the case '%s' must build, and end in time.\n",
                     name.c_str());
        return;
    }
    app::writeFile(file, page);
    report.set("html", file);
    report.print("The case '%s' is drawn in %s\n", name.c_str(), file.c_str());
}

void checkWork(const CheckOptions& options, app::Report& report) {
    const Work work = findWork(options.work);
    mendEditorFiles(work.folder);
    const Answer answer = readAnswer(work.lab, work.file);
    Conditions conditions = options.conditions;
    conditions.overlaps = true;
    const Grader grader(work.lab, conditions);
    const Marks marks = grader.mark(answer, usableCores());
    const app::Json json = toJson(marks);
    for (const auto& entry : json.items()) report.set(entry.key(), entry.value());
    report.print("%s", feedbackText(marks).c_str());
    // After the feedback, so that a bad path cannot hide it.
    if (!options.html.empty()) drawOneCase(grader, answer, marks, options.html, report);
    if (marks.areFull()) {
        if (work.lab.bench)
            report.print("To time it on a GPU: lab bench %s\n", sameWork(options.work).c_str());
        return;
    }
    report.fail();
    report.print("The same inputs again: lab check %s --seed %" PRIu64 "\nA hint: lab hint %s\n",
                 sameWork(options.work).c_str(), marks.seed, sameWork(options.work).c_str());
}

void giveHint(const WorkOptions& options, app::Report& report) {
    const Work work = findWork(options);
    const std::vector<Hint> hints = readHints(work.lab);
    const fs::path counter = work.folder / kOwnFolder / (work.lab.name + ".hints-shown");
    const size_t seen = std::strtoull(app::readFileIfPresent(counter).c_str(), nullptr, 10);
    const size_t shown = std::min(seen, hints.size() - 1) + 1;
    fs::create_directories(counter.parent_path());
    app::writeFile(counter, std::to_string(shown) + "\n");

    app::Json entries = app::Json::array();
    for (size_t i = 0; i < shown; ++i) {
        entries.push_back({{"title", hints[i].title}, {"text", hints[i].text}});
        report.print("Hint %zu of %zu: %s\n%s\n\n", i + 1, hints.size(),
                     printable(hints[i].title).c_str(), printable(hints[i].text).c_str());
    }
    report.print(shown < hints.size() ? "Run this again for the next hint.\n"
                                      : "That is the last hint.\n");
    report.set("lab", work.lab.name);
    report.set("hints", entries);
    report.set("hints_left", hints.size() - shown);
}

}  // namespace primer::lab
