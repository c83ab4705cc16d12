// Holds the checker to a plain model of CUDA's ordering rules, on random stream operations.
#include <array>
#include <bitset>
#include <random>

#include "app/text.hpp"
#include "student_program.hpp"

namespace primer::test {
namespace {

constexpr size_t kSteps = 60;
constexpr unsigned kStreams = 10;

// stream_steps.cu says what the letters mean. Capitals are the host's own steps.
struct Step {
    char letter;
    unsigned stream;
    unsigned object;
    unsigned source;

    bool isOneOf(std::string_view letters) const { return letters.find(letter) != letters.npos; }
    bool writes(unsigned buffer) const { return isOneOf("wafcbW") && object == buffer; }
    bool uses(unsigned buffer) const {
        return writes(buffer) || (isOneOf("rmR") && object == buffer) ||
               (letter == 'c' && source == buffer);
    }
    bool clashesWith(const Step& other) const {
        return (letter != 'a' || other.letter != 'a') &&
               ((writes(object) && other.uses(object)) ||
                (other.writes(other.object) && uses(other.object)));
    }
};

// It has no clocks: each stream, each event and the host keep the set of steps that they follow.
class Model {
public:
    // Returns whether the step is in order with every earlier one that it clashes with.
    bool add(const Step& step) {
        Steps before = host_;
        if (step.isOneOf("rwafcbmev")) {
            before |= streams_[step.stream];
            if (step.stream == 0) before |= streams_[1] | streams_[2];
            if (step.stream == 1 || step.stream == 2) before |= streams_[0];
            if (step.letter == 'v') before |= events_[step.object];
            streams_[step.stream] = Steps(before).set(steps_.size());
            if (step.letter == 'e') events_[step.object] = before;
        } else {
            host_.set(steps_.size());
        }
        if (step.isOneOf("mSQ")) host_ |= streams_[step.stream];
        if (step.isOneOf("SQ") && step.stream == 0) host_ |= streams_[1] | streams_[2];
        if (step.isOneOf("EP")) host_ |= events_[step.object];
        for (const Steps& stream : streams_) host_ |= step.letter == 'D' ? stream : Steps();

        bool isInOrder = true;
        for (size_t i = 0; i < steps_.size(); ++i)
            isInOrder = isInOrder && (before[i] || !step.clashesWith(steps_[i]));
        steps_.push_back(step);
        return isInOrder;
    }

private:
    using Steps = std::bitset<kSteps>;

    std::vector<Step> steps_;
    std::array<Steps, kStreams> streams_;
    std::array<Steps, 3> events_;
    Steps host_;
};

Step randomStep(std::mt19937& random, unsigned streams) {
    constexpr std::string_view kLetters = "rrrrrrwwwaafccbmeeeevvvvvRRWSQEPD";
    const auto below = [&](size_t count) { return static_cast<unsigned>(random() % count); };
    Step step{kLetters[below(kLetters.size())], below(streams), below(3), 0};
    step.source = (step.object + 1 + below(2)) % 3;
    if (step.letter == 'm') step.stream = 0;
    return step;
}

// All steps are in order but the last, which may be asked not to be. Empty if none such was found.
Arguments randomSteps(std::mt19937& random, bool lastIsInOrder) {
    const size_t count = 2 + random() % (kSteps - 1);
    const unsigned streams = 4 + random() % (kStreams - 3);
    Model model;
    Arguments words;
    for (int tries = 0; words.size() < count; ++tries) {
        if (tries == 1000) return {};
        const Step step = randomStep(random, streams);
        Model next = model;
        if (next.add(step) != (lastIsInOrder || words.size() + 1 < count)) continue;
        model = next;
        words.push_back(
            app::format("%c%u%u%u", step.letter, step.stream, step.object, step.source));
    }
    return words;
}

TEST(StreamOrder, IsReportedAtTheFirstStepThatTheModelLeavesUnordered) {
    const StudentProgram program;
    program.build({"--check", PRIMER_SOURCE_DIR "/tests/emulator/stream_steps.cu"});
    std::mt19937 random(2026);
    for (int runs = 0; runs < 300;) {
        const bool isCorrect = runs % 2 == 0;
        Arguments command = randomSteps(random, isCorrect);
        if (command.empty()) continue;
        ++runs;
        const std::string lastStep = std::to_string(command.size());
        command.insert(command.begin(), "./a.out");
        // With no addr2line to start, a report takes a millisecond.
        const support::Outcome outcome = program.run(command, {{"PATH", "/nowhere"}});
        SCOPED_TRACE(app::join(command, " ") + "\n" + outcome.err);
        ASSERT_EQ(lastLine(outcome.out), lastStep);
        ASSERT_EQ(outcome.code, isCorrect ? 0 : 1);
        ASSERT_EQ(app::contains(outcome.err, "error: missing wait"), !isCorrect);
    }
}

// With a whole clock for each stream, this would take gigabytes.
TEST(StreamOrder, IsFollowedThroughThousandsOfBusyStreams) {
    const StudentProgram program;
    program.build({"--check", PRIMER_SOURCE_DIR "/tests/emulator/many_streams.cu"});
    const support::Outcome correct = program.run({"./a.out", "10000", "-1"});
    EXPECT_EQ(correct.out + correct.err, "60001 small");
    for (const char* forgotten : {"0", "150", "999"}) {
        const support::Outcome outcome = program.run({"./a.out", "1000", forgotten});
        EXPECT_EQ(outcome.code, 1) << forgotten;
        EXPECT_TRUE(has(outcome.err, "error: missing wait between streams"));
        EXPECT_TRUE(has(outcome.err, "the kernel add reads the same place"));
    }
}

}  // namespace
}  // namespace primer::test
