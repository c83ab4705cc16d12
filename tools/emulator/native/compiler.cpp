#include "native/compiler.hpp"

#include <dlfcn.h>

#include "model/fault.hpp"
#include "model/lasting.hpp"
#include "model/settings.hpp"
#include "native/library.hpp"

namespace primer::emulator::native {
namespace {

// The interpreter does this much work in the time that llc takes to start, and for an instruction.
constexpr uint64_t kWorkToStart = 10'000'000;
constexpr uint64_t kWorkPerInstruction = 60'000;

constexpr uint64_t kSampledWork = 30'000;
constexpr unsigned kMostVersions = 8;

bool isEager() {
    return settings().compiling == Settings::Compiling::Always;
}

unsigned versionsAt(const ptx::Instruction& first) {
    unsigned count = 0;
    for (const Trace* each = first.trace; each != nullptr; each = each->older) ++count;
    return count;
}

}  // namespace

Compiler* Compiler::of(const ptx::Program& program) {
    if (settings().compiling == Settings::Compiling::Never) return nullptr;
    auto& all = lasting<std::map<const ptx::Program*, Compiler>>();
    return &all.try_emplace(&program, program).first->second;
}

void Compiler::interpreted(uint64_t work, uint64_t expected) {
    work = work_ += work;
    expected_ = expected;
    State idle = State::Idle;
    if (work >= nextLook_ && (work + expected > kWorkToStart || isEager()))
        state_.compare_exchange_strong(idle, State::Wanted);
}

void Compiler::sample(const Step& step, const ptx::Instruction* waiting) {
    if (sampledWork_ >= kSampledWork * 4) return;
    sampledWork_ += step.instruction->work;
    samples_[step.instruction].add(step, waiting);
}

void Compiler::endSampling() {
    if (sampledWork_ < kSampledWork) {
        state_ = State::Wanted;
        return;
    }
    // Each sample stands for this many runs of its instruction.
    const uint64_t runs = isEager() ? kWorkToStart : (work_ + expected_) / sampledWork_ + 1;
    std::vector<Trace> worthwhile;
    uint64_t gain = 0;
    for (Trace& trace : findTraces(samples_)) {
        uint64_t saved = 0;
        for (const ptx::Instruction* each : trace.instructions)
            saved += samples_.at(each).count * each->work * runs;
        const uint64_t cost = trace.instructions.size() * kWorkPerInstruction;
        if (saved < cost || versionsAt(*trace.instructions[0]) == kMostVersions) continue;
        gain += saved - cost;
        worthwhile.push_back(std::move(trace));
    }
    const bool repays = gain > kWorkToStart;
    const bool hasFailed = repays && !compile(std::move(worthwhile));
    if (hasFailed && isEager()) stop("the emulator could not run " + program_.llc + " and ld\n");
    if (repays) work_ = 0;
    const uint64_t ahead = repays || isEager() ? 0 : expected_ / 2;
    nextLook_ =
        2 * work_ + ahead + ((isEager() ? kSampledWork : kWorkToStart / 8) << compilations_ / 2);
    samples_.clear();
    sampledWork_ = 0;
    state_ = hasFailed ? State::Failed : State::Idle;
}

bool Compiler::compile(std::vector<Trace> traces) {
    ++compilations_;
    const auto nameOf = [](size_t number) { return "trace" + std::to_string(number); };
    std::string code = "!0 = !{!\"branch_weights\", i32 1000, i32 1}\n";  // a test usually passes
    for (size_t i = 0; i < traces.size(); ++i) code += translate(traces[i], nameOf(i), samples_);
    void* library = compileLibrary(program_.llc, code);
    for (size_t i = 0; library != nullptr && i < traces.size(); ++i) {
        Trace& trace = traces_.emplace_back(std::move(traces[i]));
        trace.function = reinterpret_cast<TraceFunction>(dlsym(library, nameOf(i).c_str()));
        trace.older = trace.instructions[0]->trace;
        __atomic_store_n(&trace.instructions[0]->trace, &trace, __ATOMIC_RELEASE);
    }
    return library != nullptr;
}

}  // namespace primer::emulator::native
