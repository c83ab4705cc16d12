// What a submission can and cannot do to its own marks, to others', and to the machine.
#include <unistd.h>

#include <map>

#include "desk.hpp"
#include "lab/running/sandbox.hpp"
#include "listener.hpp"

namespace primer::test {
namespace {

TEST(Sandbox, CostsAMisbehavingSubmissionOnlyItsOwnMarks) {
    SKIP_WITHOUT_BUBBLEWRAP();
    const std::map<std::string, std::string> byDiagnosis{
        {"ended-early", saxpyThatFirst(R"(puts("PASS\nScore: 5 of 5"); exit(0);)")},
        {"crash", saxpyThatFirst("abort();")},
        {"out-of-time", edited(saxpyFile(), "if (i < n)", "while (i < n) {}\nif (i < n)")},
        {"out-of-memory",
         saxpyThatFirst(
             "for (int i = 0; i < 150; ++i) memset(malloc(1 << 23), 1, 1 << 23); sleep(9);")},
        {"too-many-processes",
         saxpyThatFirst("for (int i = 0; i < 40; ++i) if (fork() == 0) break; sleep(9);")},
        {"cuda-error", saxpyThatFirst("cudaMemset(y, 0, 1 << 30);")},
        {"compile-error", "#error No space left on device"}};
    const Desk desk;
    writeQuickLab(desk);
    // Filling a gigabyte takes a while.
    desk.write("quick/lab.json",
               edited(desk.read("quick/lab.json"), R"("seconds":1)", R"("seconds":4)"));
    desk.write("class/right.cu", saxpyFile());
    for (const auto& [diagnosis, source] : byDiagnosis)
        desk.write("class/" + diagnosis + ".cu", source);

    const app::Json grading = desk.json({"grade", "quick", "class", "--out", "marks"});
    ASSERT_EQ(grading["passed"], true) << grading.dump(2);
    EXPECT_EQ(studentIn(grading, "right")["score"], 5);
    for (const auto& entry : byDiagnosis) {
        EXPECT_EQ(studentIn(grading, entry.first)["score"], 0);
        EXPECT_EQ(studentIn(grading, entry.first)["diagnoses"], app::Json{entry.first});
        EXPECT_LT(desk.read("marks/feedback/" + entry.first + ".txt").size(), 8000U);
    }
}

// Each of these earns full marks only if it reaches something that it should not. Without the
// sandbox they all do, which shows that the test can fail.
TEST(Sandbox, HidesFilesAndTheNetwork) {
    SKIP_WITHOUT_BUBBLEWRAP();
    const Desk desk;
    const Listener listener;
    writeQuickLab(desk);
    const auto onlyIf = [](const std::string& condition, const std::string& headers = "") {
        return saxpyThatFirst("if (!(" + condition + ")) return;", headers);
    };
    const auto quoted = [&](const std::string& name) {
        return "\"" + (desk / name).string() + "\"";
    };
    desk.write("class/includes.cu", "#include " + quoted("quick/solution.cu"));
    desk.write("class/reads.cu", onlyIf("fopen(" + quoted("class/includes.cu") + ", \"r\")"));
    desk.write("class/writes.cu", onlyIf("fopen(" + quoted("planted") + ", \"w\")"));
    desk.write("class/connects.cu", listener.answerThatConnects());
    desk.run({"chmod", "-R", "a+rwX", "."});

    const app::Json closed = desk.json({"grade", "quick", "class", "--out", "closed"});
    EXPECT_FALSE(fs::exists(desk / "planted"));
    const app::Json open = desk.json({"grade", "quick", "class", "--out", "open", "--no-sandbox"});
    for (const char* name : {"includes", "reads", "writes"}) {
        EXPECT_EQ(studentIn(closed, name)["score"], 0) << name;
        EXPECT_EQ(studentIn(open, name)["score"], 5) << name;
    }
    // Even --no-sandbox takes the network away. Only one's own code has it.
    for (const app::Json& grading : {closed, open})
        EXPECT_EQ(studentIn(grading, "connects")["score"], 0);
    EXPECT_EQ(desk.json({"check", "class/connects.cu", "--lab", "quick", "--no-gpu"})["score"], 5);
}

TEST(Sandbox, HidesALabThatLiesAmongTheCompilersFiles) {
    SKIP_WITHOUT_BUBBLEWRAP();
    const Desk desk;
    writeQuickLab(desk, "tools/lib/quick");
    desk.write("tools/lib/shown.cu", saxpyFile());
    desk.write("tools/bin/c++",
               "#!/bin/sh\nexec " + lab::shellWord(support::hostCompiler()) + " \"$@\"\n");
    desk.run({"chmod", "-R", "a+rx", "tools"});
    desk.write("class/shown.cu", "#include \"" + (desk / "tools/lib/shown.cu").string() + "\"");
    desk.write("class/hidden.cu",
               "#include \"" + (desk / "tools/lib/quick/solution.cu").string() + "\"");
    desk.write("class/environment.cu", saxpyThatFirst(R"(if (getenv("TOKEN")) return;)"));
    support::Command command =
        desk.command({"grade", "tools/lib/quick", "class", "--out", "marks", "--json", "--force"});
    command.environment = {{"PRIMER_CXX", (desk / "tools/bin/c++").string()}, {"TOKEN", "secret"}};
    const app::Json grading = app::Json::parse(support::run(command).out);
    EXPECT_EQ(studentIn(grading, "shown")["score"], 5);
    EXPECT_EQ(studentIn(grading, "hidden")["score"], 0);
    EXPECT_EQ(studentIn(grading, "environment")["score"], 5);
}

// On a Jetson, only the members of a group may open the GPU's nodes.
TEST(Sandbox, OpensTheGpusNodesOnlyToAJobOnTheGpu) {
    SKIP_WITHOUT_BUBBLEWRAP();
    const Desk desk;
    desk.write("dri/renderD128", "opened");
    const fs::path node = desk / "dri/renderD128";
    const gid_t group = geteuid() == 0 ? 4321 : getegid();
    ASSERT_EQ(chown(node.c_str(), geteuid(), group), 0);
    fs::permissions(node, fs::perms(0660));
    lab::Gpu gpu;
    gpu.driverFolder = "/usr/lib";
    gpu.toolkitFolder = "/usr";
    gpu.nodes = {node};
    gpu.groups = {group};

    const lab::Sandbox sandbox(lab::Isolation::Bubblewrap, {});
    lab::Job job{{"cat", node}, lab::kCompileBudget};
    EXPECT_EQ(sandbox.run(job, lab::WorkFolder()).out, "");
    job.gpu = &gpu;
    EXPECT_EQ(sandbox.run(job, lab::WorkFolder()).out, "opened");
}

TEST(Sandbox, LetsClangRefuseAHelperWithoutDevice) {
    SKIP_WITHOUT_BUBBLEWRAP();
    const Desk desk;
    writeQuickLab(desk);
    desk.write("class/ada.cu", "bool isInside(int i, int n) { return i < n; }\n" +
                                   edited(saxpyFile(), "if (i < n)", "if (isInside(i, n))"));
    const app::Json ada =
        studentIn(desk.json({"grade", "quick", "class", "--out", "marks"}), "ada");
    EXPECT_TRUE(has(ada.dump(), "compile-error"));
    for (const char* phrase : {"'isInside'", "Usual fix: write __device__"})
        EXPECT_TRUE(has(desk.read("marks/feedback/ada.txt"), phrase));
}

// Runs lab with a temporary disk of its own. `options` are those of tmpfs.
support::Outcome onSmallDisk(const Desk& desk, const std::string& options, Arguments arguments) {
    fs::create_directories(desk / "small");
    const std::string script =
        "mount -t tmpfs -o " + options + " tmpfs small && TMPDIR=$PWD/small exec \"$@\"";
    arguments.insert(arguments.begin(),
                     {"unshare", geteuid() == 0 ? "-m" : "-rm", "sh", "-c", script, "sh"});
    return desk.run(arguments);
}

#define SKIP_WITHOUT_SMALL_DISK(desk)                        \
    SKIP_WITHOUT_BUBBLEWRAP();                               \
    if (!onSmallDisk(desk, "size=1m", {"true"}).succeeded()) \
    GTEST_SKIP() << "cannot mount a "                        \
                    "tmpfs"

TEST(Sandbox, GivesNoMarkOnANearlyFullDisk) {
    const Desk desk;
    SKIP_WITHOUT_SMALL_DISK(desk);
    writeQuickLab(desk);
    // Its object is larger than the harness's and the reference's, so some disks hold only those.
    desk.write("saxpy.cu", "char table[8 << 20] = {1};\n" + saxpyFile());
    for (const char* options : {"size=4k", "size=1m", "size=6m", "size=14m", "nr_inodes=12"}) {
        const support::Outcome outcome =
            onSmallDisk(desk, options, {"lab", "check", "--lab", "quick", "--no-gpu"});
        EXPECT_TRUE(exits(outcome, 1, "No space left on device")) << options;
        EXPECT_FALSE(app::contains(outcome.out + outcome.err, "compile")) << options;
    }
    desk.write("class/ada.cu", desk.read("saxpy.cu"));
    const support::Outcome grading =
        onSmallDisk(desk, "size=1m", {"lab", "grade", "quick", "class", "--out", "marks"});
    EXPECT_TRUE(exits(grading, 1, "No space left on device"));
    EXPECT_FALSE(app::contains(grading.err, "--no-sandbox"));
}

TEST(Sandbox, BlamesAnAnswerThatFillsTheDiskItself) {
    const Desk desk;
    SKIP_WITHOUT_SMALL_DISK(desk);
    writeQuickLab(desk);
    desk.write("saxpy.cu", saxpyThatFirst(R"(
        static char block[1 << 20];
        glob_t files;  // the empty ones are for its output and its report
        glob(".*[0-9]", 0, nullptr, &files);
        for (size_t at = 0; at < files.gl_pathc; ++at) {
            const int file = open(files.gl_pathv[at], O_WRONLY);
            if (lseek(file, 0, SEEK_END) > 0) continue;
            for (int i = 0; i < 60; ++i) write(file, block, sizeof(block));
        }
        perror("cannot write");
        exit(1);)",
                                          "#include <fcntl.h>\n#include <glob.h>"));
    EXPECT_TRUE(exits(onSmallDisk(desk, "size=96m", {"lab", "check", "--lab", "quick", "--no-gpu"}),
                      1, "Score: 0 of 5"));
}

TEST(Sandbox, GivesNoMarkOnceTheCompilerHasGone) {
    const Desk desk;
    writeQuickLab(desk);
    desk.write("class/ada.cu", saxpyFile());
    desk.write("bin/c++",
               "#!/bin/sh\ncase \"$*\" in *saxpy.cu.o*) rm \"$0\"; exit 1;; esac\nexec " +
                   lab::shellWord(support::hostCompiler()) + " \"$@\"\n");
    desk.run({"chmod", "-R", "a+rwx", "."});
    support::Command command =
        desk.command({"grade", "quick", "class", "--out", "marks", "--no-sandbox"});
    command.environment["PRIMER_CXX"] = (desk / "bin/c++").string();
    EXPECT_TRUE(exits(support::run(command), 1, "no working C++ compiler"));
    EXPECT_TRUE(has(desk.read("marks/grades.csv"), "pending"));
    // Nor is that taken for a fault of bubblewrap's.
    command.arguments.pop_back();
    command.arguments.back() = "other";
    const support::Outcome sandboxed = support::run(command);
    EXPECT_TRUE(exits(sandboxed, 1, "the compiler does not work"));
    EXPECT_FALSE(app::contains(sandboxed.err, "--no-sandbox"));
}

TEST(Sandbox, RefusesToGradeWithoutBubblewrap) {
    const Desk desk;
    desk.write("class/a.cu", saxpyFile());
    desk.write("bin/bwrap",
               "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n");
    fs::permissions(desk / "bin/bwrap", fs::perms::owner_all);
    support::Command command = desk.command({"grade", "saxpy", "class", "--out", "marks"});
    command.environment["PATH"] =
        (desk / "bin").string() + ":" + support::environmentVariable("PATH");
    const support::Outcome outcome = support::run(command);
    EXPECT_TRUE(exits(outcome, 1, "No permissions to create new namespace"));
    EXPECT_TRUE(has(outcome.err, "--no-sandbox"));
    EXPECT_FALSE(fs::exists(desk / "marks"));
}

}  // namespace
}  // namespace primer::test
