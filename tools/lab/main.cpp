#include <CLI/CLI.hpp>

#include <map>
#include <string>

#include "app/files.hpp"
#include "app/program.hpp"
#include "lab/commands/commands.hpp"
#include "lab/running/parallel.hpp"

namespace {

using namespace primer;

// Adds lab's commands to the command line, and runs the one that is asked for.
class Commands {
public:
    explicit Commands(CLI::App& cli) : cli_(cli) {
        cli.require_subcommand(0, 1);
        addStudentCommands();
        addInstructorCommands();
    }

    void run(app::Report& report) {
        if (cli_.get_subcommands().empty())
            throw app::UsageError("name a command, such as list, start or check (see --help)");
        const CLI::App* command = cli_.get_subcommands().front();
        const CLI::Option* seed = command->get_option_no_throw("--seed");
        if (seed != nullptr && seed->count() > 0) request_.seed = seed_;
        if (request_.folder.empty() && command->get_name() != "list") request_.folder = ".";
        lab::catchInterruptions();
        bodies_.at(command)(request_, report);
    }

private:
    using Body = void (*)(const lab::Request&, app::Report&);

    CLI::App& add(const std::string& name, Body body, const std::string& summary,
                  const std::string& example) {
        CLI::App* command =
            cli_.add_subcommand(name, summary)->fallthrough()->footer("Example: " + example);
        bodies_[command] = body;
        return *command->group(group_);
    }

    static CLI::Option* addName(CLI::App& command, const std::string& flag, std::string& value,
                                const std::string& help) {
        return command.add_option(flag, value, help)->check(app::refuseEmptyName);
    }

    void addLab(CLI::App& command) {
        addName(command, "LAB", request_.lab, "A lab's name, or its folder")->required();
    }
    void addNewFolder(CLI::App& command) {
        addName(command, "DIR", request_.folder, "The folder to write")->required();
    }

    void addWork(CLI::App& command) {
        addName(command, "DIR", request_.folder,
                "The folder from lab start, or a .cu file (default: here)");
        addName(command, "--lab", request_.lab,
                "The lab's name or folder, if DIR does not show it");
    }

    void addSeed(CLI::App& command) {
        command
            .add_option("--seed", seed_,
                        "The same seed gives the same inputs (default: a fresh one)")
            ->transform(app::wholeNumber(0, lab::kMaxSeed));
    }

    void addGpuChoice(CLI::App& command) {
        command.add_flag("--no-gpu", request_.noGpu, "Use the emulator alone, which is faster")
            ->excludes(command.add_flag("--gpu", request_.gpu, "Fail unless a GPU is used too"));
    }

    void addNoSandbox(CLI::App& command) {
        command.add_flag("--no-sandbox", request_.noSandbox,
                         "Run submissions without bubblewrap. They can then reach your files");
    }

    void addStudentCommands() {
        group_ = "For students";
        CLI::App& list = add("list", lab::listLabs, "List the labs in course order", "lab list");
        addName(list, "DIR", request_.folder, "List the private labs in this folder instead");

        CLI::App& start =
            add("start", lab::startLab, "Put a lab's handout and starter file in a folder",
                "lab start saxpy my-saxpy");
        addLab(start);
        addNewFolder(start);

        CLI::App& check = add("check", lab::checkWork, "Mark your work, and explain what is wrong",
                              "lab check my-saxpy");
        addWork(check);
        addName(check, "--html", request_.html,
                "Draw the first failing case on a page in this file")
            ->type_name("FILE");
        addSeed(check);
        addGpuChoice(check);

        addWork(add("bench", lab::benchWork, "Time your work on a GPU, against the lab's solution",
                    "lab bench my-softmax"));
        addWork(add("hint", lab::giveHint, "Show the next hint", "lab hint my-saxpy"));

        CLI::App& copy =
            add("copy", lab::copySample, "Copy a sample to a folder where it builds on its own",
                "lab copy transpose my-transpose");
        addName(copy, "SAMPLE", request_.name, "A sample's name")->required();
        addNewFolder(copy);
    }

    void addInstructorCommands() {
        group_ = "For instructors";
        CLI::App& create =
            add("new", lab::newLab, "Begin a lab of your own", "lab new scale ~/labs/scale");
        addName(create, "NAME", request_.name, "Students will hand in NAME.cu")->required();
        addNewFolder(create);

        CLI::App& verify =
            add("verify", lab::verifyLab, "Prove a lab's solution, starter and mistakes",
                "lab verify ~/labs/scale");
        addLab(verify);
        addSeed(verify);
        addGpuChoice(verify);

        addGrade();
        addExport();

        CLI::App& pack =
            add("gradescope", lab::packAutograder, "Write an autograder for Gradescope",
                "lab gradescope saxpy -o saxpy.zip");
        addLab(pack);
        addName(pack, "-o,--out", request_.output, "The zip to write")->required();
        addSeed(pack);

        CLI::App& autograde =
            add("autograde", lab::runAutograder, "Grade one student, as that autograder does",
                "lab autograde saxpy submission -o results.json");
        addLab(autograde);
        addName(autograde, "SUBMISSION", request_.folder, "A folder with one student's files")
            ->required();
        addName(autograde, "-o,--out", request_.output, "The results, in Gradescope's format")
            ->required();
        addSeed(autograde);
        addNoSandbox(autograde);
    }

    void addGrade() {
        CLI::App& grade = add("grade", lab::gradeClass, "Grade a class, or go on with one",
                              "lab grade saxpy submissions.zip --out marks");
        addLab(grade);
        addName(grade, "SUBMISSIONS", request_.folder,
                "The platform's zip, or a folder with a file or a folder for each student")
            ->required();
        addName(grade, "-o,--out", request_.output, "The folder for grades.csv and the feedback")
            ->required();
        addSeed(grade);
        grade.add_flag(
            "--gpu", request_.gpu,
            "Also run on the GPU and under compute-sanitizer, and give the points for speed");
        grade.add_option("-j,--jobs", request_.jobs, "Submissions at a time (default: one a core)")
            ->transform(app::wholeNumber(1, 256));
        grade.add_option("--shard", request_.shard, "Grade only part K of N, written K/N");
        grade.add_flag("--regrade", request_.regrade,
                       "Grade everyone again with the same seed, and show whose marks moved");
        grade
            .add_option_function<std::string>(
                "--late-penalty", [this](const std::string& text) { request_.latePenalty = text; },
                "Take this share off the score of late work, in later runs too")
            ->type_name("PERCENT");
        grade
            .add_option_function<std::string>(
                "--due", [this](const std::string& text) { request_.due = text; },
                "When work from Blackboard or Brightspace becomes late")
            ->type_name("'YYYY-MM-DD HH:MM'");
        addNoSandbox(grade);
    }

    void addExport() {
        CLI::App& command =
            add("export", lab::exportMarks, "Put the marks into a course platform's gradebook",
                "lab export marks --gradebook export.csv --column 'Lab 2' -o import.csv");
        addName(command, "MARKS", request_.folder, "The folder that lab grade wrote")->required();
        CLI::Option* gradebook =
            addName(command, "--gradebook", request_.gradebook,
                    "The CSV file that Canvas, Moodle, Blackboard or Brightspace exported");
        CLI::Option* column =
            command.add_option("--column", request_.column, "The title of the column to fill");
        CLI::Option* out = addName(command, "-o,--out", request_.output, "The CSV file to write");
        gradebook->needs(column->needs(gradebook))->needs(out->needs(gradebook));
        command
            .add_option("--out-of", request_.outOf, "Scale the marks so that this is full marks")
            ->type_name("POINTS")
            ->needs(gradebook);
        command
            .add_option("--encoding", request_.encoding,
                        "The gradebook's, if it is not UTF-8: UTF-16 or WINDOWS-1252, say")
            ->needs(gradebook);
        addName(command, "--feedback", request_.feedback,
                "A zip to write, with the feedback named for bulk upload");
    }

    CLI::App& cli_;
    std::string group_;
    std::map<const CLI::App*, Body> bodies_;
    lab::Request request_;
    uint64_t seed_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    app::Program program("lab", "Graded CUDA exercises that explain what went wrong.",
                         "lab start saxpy my-saxpy; lab check my-saxpy", app::Program::Kind::Tool);
    Commands commands(program.cli());
    return program.run(argc, argv, [&](app::Report& report) { commands.run(report); });
}
