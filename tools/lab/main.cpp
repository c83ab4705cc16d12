#include <CLI/CLI.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "app/files.hpp"
#include "app/program.hpp"
#include "lab/commands/commands.hpp"
#include "lab/running/parallel.hpp"

namespace {

using namespace primer;

CLI::Option* addName(CLI::App& command, const std::string& flag, std::string& value,
                     const std::string& help) {
    return command.add_option(flag, value, help)->check(app::refuseEmptyName);
}

void addLab(CLI::App& command, std::string& lab) {
    addName(command, "LAB", lab, "A lab's name, or its folder")->required();
}

void addNewFolder(CLI::App& command, lab::NewFolderOptions& options) {
    addName(command, "DIR", options.folder, "The folder to write")->required();
}

void addWork(CLI::App& command, lab::WorkOptions& work) {
    addName(command, "DIR", work.path, "The folder from lab start, or a .cu file (default: here)");
    addName(command, "--lab", work.lab, "The lab's name or folder, if DIR does not show it");
}

template <typename Seed>
void addSeed(CLI::App& command, Seed& seed) {
    command
        .add_option("--seed", seed, "The same seed gives the same inputs (default: a fresh one)")
        ->transform(app::wholeNumber(0, lab::kMaxSeed));
}

void addMarking(CLI::App& command, lab::Conditions& marking) {
    addSeed(command, marking.seed);
    CLI::Option* gpu = command.add_flag_callback(
        "--gpu", [&] { marking.gpu = lab::GpuUse::Required; }, "Fail unless a GPU is used too");
    CLI::Option* noGpu = command.add_flag_callback(
        "--no-gpu", [&] { marking.gpu = lab::GpuUse::Never; },
        "Use the emulator alone, which is faster");
    noGpu->excludes(gpu);
}

void addNoSandbox(CLI::App& command, lab::Isolation& isolation) {
    command.add_flag_callback(
        "--no-sandbox", [&] { isolation = lab::Isolation::Unprivileged; },
        "Run submissions without bubblewrap. They can then reach your files");
}

struct Commands {
    CLI::App& cli;
    std::string group;  // of those that are added next
    std::map<const CLI::App*, std::function<void(app::Report&)>> bodies{};

    // Adds a command. Returns it, and the options that its flags are to fill.
    template <typename Options>
    std::pair<CLI::App&, Options&> operator()(const std::string& name,
                                              void (*body)(const Options&, app::Report&),
                                              const std::string& summary,
                                              const std::string& example) {
        CLI::App* command =
            cli.add_subcommand(name, summary)->fallthrough()->footer("Example: " + example);
        const auto options = std::make_shared<Options>();
        bodies[command] = [=](app::Report& report) { body(*options, report); };
        return {*command->group(group), *options};
    }
};

void addStudentCommands(Commands& add) {
    auto [list, folder] = add("list", lab::listLabs, "List the labs in course order", "lab list");
    addName(list, "DIR", folder, "List the private labs in this folder instead");

    auto [start, handout] =
        add("start", lab::startLab, "Put a lab's handout and starter file in a folder",
            "lab start saxpy my-saxpy");
    addLab(start, handout.name);
    addNewFolder(start, handout);

    auto [check, checking] = add("check", lab::checkWork,
                                 "Mark your work, and explain what is wrong", "lab check my-saxpy");
    addWork(check, checking.work);
    addName(check, "--html", checking.html, "Draw the first failing case on a page in this file")
        ->type_name("FILE");
    addMarking(check, checking.conditions);

    auto [bench, timed] =
        add("bench", lab::benchWork, "Time your work against the lab's solution, or estimate that",
            "lab bench my-softmax");
    addWork(bench, timed);

    auto [hint, hinted] = add("hint", lab::giveHint, "Show the next hint", "lab hint my-saxpy");
    addWork(hint, hinted);

    auto [copy, sample] =
        add("copy", lab::copySample, "Copy a sample to a folder where it builds on its own",
            "lab copy transpose my-transpose");
    addName(copy, "SAMPLE", sample.name, "A sample's name")->required();
    addNewFolder(copy, sample);
}

void addAuthorCommands(Commands& add) {
    auto [create, scaffold] =
        add("new", lab::newLab, "Begin a lab of your own", "lab new scale ~/labs/scale");
    addName(create, "NAME", scaffold.name, "Students will hand in NAME.cu")->required();
    addNewFolder(create, scaffold);

    auto [verify, options] =
        add("verify", lab::verifyLab, "Prove a lab's solution, starter and mistakes",
            "lab verify ~/labs/scale");
    addLab(verify, options.lab);
    addMarking(verify, options.conditions);
}

void addGrade(Commands& add) {
    auto [grade, options] = add("grade", lab::gradeClass, "Grade a class, or go on with one",
                                "lab grade saxpy submissions.zip --out marks");
    addLab(grade, options.lab);
    addName(grade, "SUBMISSIONS", options.submissions,
            "The platform's zip, or a folder with a file or a folder for each student")
        ->required();
    addName(grade, "-o,--out", options.output, "The folder for grades.csv and the feedback")
        ->required();
    lab::GradingChoices& choices = options.choices;
    addSeed(grade, choices.seed);
    grade.add_flag(
        "--gpu", choices.usesGpu,
        "Also run on the GPU and under compute-sanitizer, and give the points for speed");
    grade.add_option("-j,--jobs", options.jobs, "Submissions at a time (default: one a core)")
        ->transform(app::wholeNumber(1, 256));
    grade.add_option("--shard", options.shard, "Grade only part K of N")
        ->type_name("K/N")
        ->delimiter('/')
        ->transform(app::wholeNumber(0, 1'000'000));
    grade.add_flag("--regrade", choices.regrade,
                   "Grade everyone again with the same seed, and show whose marks moved");
    grade.add_flag("--force", choices.force,
                   "Count this batch even if it seems to be older work, or another lab's");
    grade.add_flag("--show-hidden", options.showsHidden,
                   "Show hidden cases in full in the feedback that this run writes");
    grade
        .add_option("--late-penalty",
                    "Take this share off the score of late work, in later runs too")
        ->type_name("PERCENT")
        ->each([&](const std::string& text) { choices.latePenalty = lab::parseLatePenalty(text); });
    grade.add_option("--due", "When work from Blackboard or Brightspace becomes late")
        ->type_name("'YYYY-MM-DD HH:MM'")
        ->each([&](const std::string& text) { choices.due = lab::parseDue(text); });
    addNoSandbox(grade, options.isolation);
}

void addUndo(Commands& add) {
    auto [undo, options] =
        add("undo", lab::undoGrading, "Take back a batch that was graded by mistake",
            "lab undo marks submissions.zip");
    addName(undo, "MARKS", options.folder, "The folder that lab grade wrote")->required();
    addName(undo, "SUBMISSIONS", options.batch, "The batch's zip or folder (default: the latest)");
}

void addExport(Commands& add) {
    auto [command, options] =
        add("export", lab::exportMarks, "Put the marks into a course platform's gradebook",
            "lab export marks --gradebook export.csv --column 'Lab 2' -o import.csv");
    addName(command, "MARKS", options.folder, "The folder that lab grade wrote")->required();
    CLI::Option* gradebook =
        addName(command, "--gradebook", options.gradebook,
                "The CSV file that Canvas, Moodle, Blackboard or Brightspace exported");
    CLI::Option* column =
        command.add_option("--column", options.column, "The title of the column to fill");
    CLI::Option* out = addName(command, "-o,--out", options.output, "The CSV file to write");
    gradebook->needs(column->needs(gradebook))->needs(out->needs(gradebook));
    command.add_option("--out-of", options.outOf, "Scale the marks so that this is full marks")
        ->type_name("POINTS")
        ->needs(gradebook);
    command
        .add_option("--encoding", options.encoding,
                    "The gradebook's, if it is not UTF-8: UTF-16 or WINDOWS-1252, say")
        ->needs(gradebook);
    addName(command, "--feedback", options.feedback,
            "A zip to write, with the feedback named for bulk upload");
}

void addGradescopeCommands(Commands& add) {
    auto [pack, zip] = add("gradescope", lab::packAutograder, "Write an autograder for Gradescope",
                           "lab gradescope saxpy -o saxpy.zip");
    addLab(pack, zip.lab);
    addName(pack, "-o,--out", zip.output, "The zip to write")->required();
    addSeed(pack, zip.seed);

    auto [autograde, options] =
        add("autograde", lab::runAutograder, "Grade one student, as that autograder does",
            "lab autograde saxpy submission -o results.json");
    addLab(autograde, options.lab);
    addName(autograde, "SUBMISSION", options.submission, "A folder with one student's files")
        ->required();
    addName(autograde, "-o,--out", options.output, "The results, in Gradescope's format")
        ->required();
    addSeed(autograde, options.seed);
    addNoSandbox(autograde, options.isolation);
}

}  // namespace

int main(int argc, char** argv) {
    app::Program program("lab", "Graded CUDA exercises that explain what went wrong.",
                         "lab start saxpy my-saxpy; lab check my-saxpy", app::Program::Kind::Tool);
    Commands commands{*program.cli().require_subcommand(0, 1), "For students"};
    addStudentCommands(commands);
    commands.group = "For instructors";
    for (const auto add : {addAuthorCommands, addGrade, addUndo, addExport, addGradescopeCommands})
        add(commands);
    return program.run(argc, argv, [&](app::Report& report) {
        if (commands.cli.get_subcommands().empty())
            throw app::UsageError("name a command, such as list, start or check (see --help)");
        lab::catchInterruptions();
        commands.bodies.at(commands.cli.get_subcommands().front())(report);
    });
}
