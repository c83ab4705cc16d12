// Mistakes with graphs that CUDA accepts without an error.
#pragma once

#include <pthread.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "checker/checks.hpp"
#include "model/call_chains.hpp"

namespace primer::emulator {

// Those that its arguments point into.
inline std::set<const Region*> regionsOf(const Work& work) {
    std::set<const Region*> regions;
    forEachRow(work, nullptr, [&](const Access&, Region& region) { regions.insert(&region); });
    if (const auto* grid = std::get_if<Grid>(&work)) {
        for (const char* word : wordsOf(grid->arguments)) regions.insert(memory().find(word));
    }
    regions.erase(nullptr);
    return regions;
}

// A program may run other work during a capture on purpose. So a launch is accused only if it names
// no stream, and uses the graph's memory.
class EscapedLaunches final : public Observer {
public:
    void captureBegan(Site site) override {
        captureSite = site;
        launches.clear();
    }

    void operationBegan(const std::shared_ptr<Operation>& operation, bool /*waits*/) override {
        if (captureSite != nullptr && std::holds_alternative<Grid>(operation->work) &&
            operation->stream.createdAt == nullptr && operation->graphLaunch == nullptr)
            launches.push_back(operation);
    }

    void captureEnded(const Graph& graph) override {
        for (const auto& launch : launches) {
            for (const Graph::Node& node : graph.nodes) check(*launch, node);
        }
        captureBegan(nullptr);
    }

private:
    static void check(const Operation& launch, const Graph::Node& node) {
        if (!node.work) return;
        const std::set<const Region*> inGraph = regionsOf(*node.work);
        for (const Region* region : regionsOf(launch.work)) {
            if (inGraph.count(region) == 0 || !faults::isFirst(launch.caller.site)) continue;
            report(
                {FaultId::LaunchEscapesCapture,
                 {launch.caller.site},
                 {"The kernel " + std::get<Grid>(launch.work).kernel->name +
                      " is launched in the default stream during the capture that began at " +
                      lineOf(captureSite) + ". So it runs once, now, and is not part of the graph.",
                  lineOf(node.caller.site) + ": the graph uses " + region->title() + " too."},
                 "give the launch the captured stream as its fourth value: <<<blocks, threads, 0, "
                 "stream>>>. If it is meant to run once, move it out of the capture."});
        }
    }

    // Of this host thread's capture.
    static inline thread_local Site captureSite = nullptr;
    static inline thread_local std::vector<std::shared_ptr<Operation>> launches;
};

// Whether the address is on this thread's stack, and deeper than `frame`.
inline bool isInReturnedFunction(const void* address, const void* frame) {
    static thread_local const void* const stackEnd = [] {
        pthread_attr_t attributes;
        void* lowest = nullptr;
        size_t bytes = 0;
        if (pthread_getattr_np(pthread_self(), &attributes) != 0) return lowest;
        pthread_attr_getstack(&attributes, &lowest, &bytes);
        pthread_attr_destroy(&attributes);
        // With no limit on its size, the main thread's stack is said to reach down to the heap.
        return static_cast<void*>(static_cast<char*>(lowest) + bytes -
                                  std::min<size_t>(bytes, 64 << 20));
    }();
    return stackEnd != nullptr && address >= stackEnd && address < frame;
}

// A copy's node keeps the address of ordinary host memory, and not its contents.
class FreedHostMemory final : public Observer {
public:
    void nodeAdded(const Work& work) override {
        const auto* copy = std::get_if<Copy>(&work);
        if (copy == nullptr) return;
        const std::lock_guard lock(mutex_);
        for (const char* start : {copy->from.start, copy->to.start}) {
            if (memory().find(start) == nullptr) freedAt_[start] = nullptr;
        }
    }

    void hostFreed(const void* start, size_t bytes, Site site) override {
        const std::lock_guard lock(mutex_);
        const auto end = freedAt_.lower_bound(static_cast<const char*>(start) + bytes);
        for (auto used = freedAt_.lower_bound(start); used != end; ++used) {
            if (used->second == nullptr) used->second = callChains().capture(site);
        }
    }

    void graphLaunched(const Graph& graph, Site launch, const void* frame) override {
        const std::lock_guard lock(mutex_);
        for (const Graph::Node& node : graph.nodes) {
            const auto* copy = node.as<Copy>();
            if (copy == nullptr) continue;
            for (const char* address : {copy->from.start, copy->to.start}) {
                const Site freedAt = freedAt_.count(address) > 0 ? freedAt_[address] : nullptr;
                if (freedAt == nullptr && !isInReturnedFunction(address, frame)) continue;
                const Text fate = freedAt != nullptr ? "was freed at " + lineOf(freedAt)
                                                     : "belonged to a function which has returned";
                report({FaultId::GraphUsesFreedMemory,
                        {node.caller.site},
                        {"The graph copies from or to host memory that " + fate + ".",
                         lineOf(launch) + ": the graph is launched after that.",
                         "A graph keeps only the address, and makes the copy at each launch."},
                        "keep the memory until the graph's last launch has finished. A local array "
                        "or std::vector ends with its function."});
            }
        }
    }

private:
    std::mutex mutex_;                     // any thread may free memory, even during a launch
    std::map<const void*, Site> freedAt_;  // by the start of a copy; null while it is live
};

}  // namespace primer::emulator
