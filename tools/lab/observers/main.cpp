// The harness for the emulator. It is built once, and linked with each answer.
#include <unistd.h>

#include "emulator/checks.h"
#include "emulator/profiling.h"
#include "lab/content/counts.hpp"
#include "lab/files/harness.hpp"
#include "lab/observers/busiest_thread.hpp"
#include "lab/observers/clues.hpp"
#include "lab/observers/host_work.hpp"
#include "lab/observers/instructions.hpp"
#include "lab/observers/library_calls.hpp"
#include "lab/observers/ready_made.hpp"
#include "lab/observers/resource_use.hpp"
#include "lab/running/run_report.hpp"
#include "model/settings.hpp"
#include "profiler/kernel_names.hpp"
#include "report/activity.hpp"
#include "report/report.hpp"

namespace primer::observers {
namespace {

lab::Launch launchOf(const Activity::Shape& shape) {
    return {{shape.grid.x, shape.grid.y, shape.grid.z},
            {shape.block.x, shape.block.y, shape.block.z}};
}

// The emulator's own reading of the variable, which the answer cannot change afterwards.
std::string shuffle() {
    const std::optional<uint64_t> seed = settings().shuffleSeed;
    return seed ? std::to_string(*seed) : "";
}

// Keeps the run's report up to date in its file, because the answer may crash or be stopped.
class Reporter final : public Activity {
public:
    explicit Reporter(const std::string& request)
        : request_(nlohmann::json::parse(request)), cipher_(harness::kKey, request + shuffle()) {
        if (request_.keepsGoing) keepGoing();
        if (!request_.profiles) return;
        enableCounters();
        profileOnlyOnRequest();
    }

    void runCase(char** words) {
        const auto run = [&] {
            harness::runCase(words, cipher_, [&](int stage, const harness::Argument* arguments) {
                beginCall(arguments);
                harness::call(stage, arguments);
                endCall();
                reportIgnoredErrors();
            });
        };
        request_.profiles ? addProfile(profileDuring(run)) : run();
    }

    void launchBegan(const Running& current) override {
        constexpr uint64_t kSlowLaunchThreads = 1'000'000;
        isInLibraryKernel = isLibraryKernel(*current.grid->kernel);
        if (isInLibraryKernel) return;
        Activity::launchBegan(current);
        // If this launch takes too long and is stopped, the report says why.
        if (Shape{current.grid->blocks, current.grid->threads}.threads() >= kSlowLaunchThreads)
            save();
    }

    void accessed(const Request& request) override {
        if (!isInLibraryKernel) Activity::accessed(request);
    }

    void faultReported(const Fault& fault) override {
        if (rowOf(fault.kind).severity != Severity::Error) return;
        report_.faults.push_back(
            {rowOf(fault.kind).id, rowOf(fault.kind).title, faultAsJson(fault).at("text")});
        save();
    }

    void programEnded() override {
        report_.counts["unfreed_allocations"] = unfreedAllocations;
        report_.isFinal = true;
        save();
    }

private:
    void beginCall(const harness::Argument* arguments) {
        const Unwatched unwatched;
        for (size_t i = 0; i < request_.arguments.size(); ++i) {
            const lab::RunRequest::Argument& use = request_.arguments[i];
            const char* data = contentsAt(arguments[i].data());
            arrays_.push_back(
                {data, {data, arguments[i].bytes}, use.elementBytes, use.isInput, use.isResult});
            // The checker's reports then name the array as the handout does.
            if (Region* region = memory().find(data)) region->name = use.name.c_str();
        }
        observers_ = {new HostWork(arrays_),
                      new ReadyMadeResults(arrays_),
                      new BusiestThread(arrays_),
                      new FreedArrays(arrays_),
                      new ResourceUse,
                      new InstructionUse,
                      new MissedBarriers,
                      new LibraryCalls};
        if (const std::optional<lab::Cell>& cell = request_.wrongCell) {
            const MarkedArray& array = arrays_.at(cell->argument);
            observers_.push_back(
                new LastStores(array.data + cell->index * array.elementBytes, array.elementBytes));
        }
        for (CallObserver* observer : observers_) addObserver(observer);
    }

    void endCall() {
        const Unwatched unwatched;
        for (CallObserver* observer : observers_) observer->describe(report_);
        report_.counts.insert(counters.begin(), counters.end());
        save();
    }

    void addProfile(const PrintedProfile& profile) {
        constexpr size_t kMostLetters = 8 << 10;
        const Unwatched unwatched;
        report_.profile = profile.text.substr(0, kMostLetters);
        const nlohmann::json kernels = nlohmann::json::parse(profile.json).at("kernels");
        for (const lab::Count& count : lab::kCounts) {
            if (!count.needsProfile) continue;
            double& total = report_.counts[count.name];
            for (const nlohmann::json& kernel : kernels)
                total += kernel.at("is_library") ? 0 : kernel.at(count.name).get<double>();
        }
    }

    void save() {
        auto& counts = report_.counts;
        counts["launches"] = launches;
        counts["threads"] = largest ? largest->threads() : 0;
        counts["global_bytes_read"] = traffic.globalBytesRead;
        counts["global_bytes_written"] = traffic.globalBytesWritten;
        counts["global_atomics"] = traffic.globalAtomics;
        counts["shared_accesses"] = traffic.sharedAccesses;
        if (largest) report_.largestLaunch = launchOf(*largest);
        if (refused) report_.refusal = {launchOf(refused->shape), refused->cause, refused->fix};

        const std::string text = harness::Cipher(cipher_).encrypt(lab::jsonTextOf(report_));
        if (harness::writeFile(request_.reportFile.c_str(), text)) return;
        std::perror("harness: cannot write its report");
        _exit(1);
    }

    lab::RunRequest request_;
    harness::Cipher cipher_;
    RunReport report_;
    MarkedArrays arrays_;
    std::vector<CallObserver*> observers_;
};

Reporter* reporter = nullptr;  // a lab's reference runs with none

// A reference is plain C++, so it is given pointers that host code can follow.
void callReference(int stage, const harness::Argument* arguments) {
    std::vector<harness::Argument> onHost(arguments, arguments + harness::kMaxArguments);
    for (harness::Argument& argument : onHost) argument.copy = contentsAt(argument.copy);
    harness::call(stage, onHost.data());
}

// Before the answer's own static objects, which may use CUDA.
__attribute__((constructor(101))) void startReporter() {
    const Unwatched unwatched;
    if (!harness::request().empty()) addObserver(reporter = new Reporter(harness::request()));
}

}  // namespace
}  // namespace primer::observers

int main(int argc, char** argv) {
    using primer::observers::reporter;
    harness::require(argc == 4, "usage", "program STAGE INPUT OUTPUT");
    harness::Cipher cipher(harness::kKey, "");
    reporter != nullptr ? reporter->runCase(argv + 1)
                        : harness::runCase(argv + 1, cipher, primer::observers::callReference);
    return 0;
}
