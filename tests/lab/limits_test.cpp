// Whose fault it is when a program does not finish.
#include <sys/wait.h>

#include <csignal>

#include "desk.hpp"
#include "lab/running/limits.hpp"
#include "lab/running/sandbox.hpp"

namespace primer::test {
namespace {

using Overrun = lab::Ending::Overrun;

lab::Ending runScript(const std::string& script, const lab::Budget& budget) {
    const lab::WorkFolder folder;
    return lab::Sandbox(lab::Isolation::None, {}).run({{"sh", "-c", script}, budget}, folder);
}

lab::Budget budgetOf(double cpuSeconds, double idleSeconds, double clockSeconds) {
    return {cpuSeconds,  lab::kGiB,   32, false, lab::kCaseLimits.fileBytes,
            idleSeconds, clockSeconds};
}

TEST(LabTime, IsTheProgramsFaultIfItComputesOrSleeps) {
    EXPECT_EQ(runScript("while :; do :; done", budgetOf(0.05, 600, 600)).overrun, Overrun::Time);
    EXPECT_EQ(runScript("sleep 600; true", budgetOf(600, 0.2, 600)).overrun, Overrun::Idle);
}

// A stopped process stands for one that the machine gives no turn.
TEST(LabTime, GivesAPausedProgramASecondTry) {
    const lab::Ending ending =
        runScript("if [ ! -e tried ]; then : >tried; kill -STOP $$; fi", budgetOf(600, 600, 3));
    EXPECT_TRUE(ending.succeeded());
}

TEST(LabTime, GivesNoVerdictOnAProgramThatNeverGetsItsTurn) {
    EXPECT_THROW(runScript("kill -STOP $$", budgetOf(600, 600, 0.2)), std::runtime_error);
}

TEST(LabLimits, KeepTheStartAndTheEndOfEndlessOutput) {
    const lab::Ending ending =
        runScript("echo first; head -c 9000000 /dev/zero; echo last", budgetOf(600, 600, 600));
    EXPECT_TRUE(ending.succeeded());
    EXPECT_LE(ending.out.size(), 1U << 20);
    EXPECT_EQ(ending.out.substr(0, 6) + ending.out.substr(ending.out.size() - 5), "first\nlast\n");
}

TEST(LabLimits, BlameTheMachineForAFailureWhenMemoryIsShort) {
    const auto failWithLittleMemory = [] {
        const rlimit little{lab::kGiB, lab::kGiB};
        setrlimit(RLIMIT_DATA, &little);
        try {
            runScript("exit 1", budgetOf(600, 600, 600));
        } catch (const std::runtime_error& error) {
            std::fputs(error.what(), stderr);
        }
        _exit(0);
    };
    EXPECT_EXIT(failWithLittleMemory(), testing::ExitedWithCode(0), "too little memory");
}

// With a large problem in memory, lab's fork can take longer to start a program than one look.
TEST(LabLimits, DoNotChargeLabsOwnMemoryToAProgramThatHasNotStarted) {
    const pid_t child = fork();
    if (child == 0) _exit(pause());
    ASSERT_GT(child, 0);
    EXPECT_EQ(lab::usageOfTree(child, 10).memoryBytes, 0U);
    EXPECT_GT(lab::usageOfTree(getpid(), 10).memoryBytes, 0U);
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
}

// The emulator forks to look up a line, and must not double the answer's memory by that.
TEST(LabLimits, ChargeAForkOnlyOnceItWritesItsOwnMemory) {
    constexpr size_t kBytes = 32 << 20;
    std::vector<char> data(kBytes, 1);
    const uint64_t alone = lab::usageOfTree(getpid(), 10).memoryBytes;
    for (const bool writes : {false, true}) {
        const pid_t child = fork();
        if (child == 0) {
            if (writes) std::fill(data.begin(), data.end(), 2);
            _exit(raise(SIGSTOP));
        }
        ASSERT_EQ(waitpid(child, nullptr, WUNTRACED), child);
        EXPECT_EQ(lab::usageOfTree(getpid(), 10).memoryBytes > alone + kBytes / 2, writes);
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
    }
}

}  // namespace
}  // namespace primer::test
