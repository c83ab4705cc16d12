// The program's first operations, and what each of them has to wait for.
#pragma once

#include <vector>

#include "profiler/kernel_names.hpp"
#include "profiler/profile.hpp"
#include "timing/timeline.hpp"

namespace primer::emulator {

class StreamLog {
public:
    void add(const std::shared_ptr<Operation>& operation) {
        if (entries_.size() >= kMostEntries) {
            ++leftOut;
            return;
        }
        Json json = describeWork(operation->work);
        json["stream"] = operation->stream.id;
        json["device"] = operation->stream.device;
        json["isDefaultStream"] = operation->stream.kind == Stream::Kind::Legacy;
        json["after"] =
            entriesBefore([&](const Operation& other) { return operation->comesAfter(other); });
        entries_.push_back({operation, json});
    }

    void addHostWait() {
        if (entries_.size() >= kMostEntries) return;
        const Json after = entriesBefore([](const Operation& other) { return other.isFinished; });
        if (after.size() == awaited_) return;  // it waits for nothing new
        entries_.push_back({nullptr, {{"kind", "host waits"}, {"after", after}}});
        awaited_ = after.size() + 1;
    }

    Json describe() const {
        Json list = Json::array();
        for (const Entry& entry : entries_) {
            list.push_back(entry.json);
            if (!entry.operation) continue;
            list.back().update(Json(placeOf(entry.operation->caller.site)));
            // One that was stopped by a fault has no times.
            list.back()["start"] = entry.operation->start;
            list.back()["end"] = std::max(entry.operation->start, entry.operation->clock.time);
        }
        return list;
    }

    uint64_t leftOut = 0;

private:
    static constexpr size_t kMostEntries = 200;

    struct Entry {
        std::shared_ptr<Operation> operation;  // null where the host waits
        Json json;
    };

    static Json describeWork(const Work& work) {
        // In the order of Work's alternatives.
        constexpr std::array kKinds{"kernel",   "copy", "memset",       "library call",  "callback",
                                    "allocate", "free", "record event", "wait for event"};
        static_assert(kKinds.size() == std::variant_size_v<Work>);
        Json json{{"kind", kKinds[work.index()]}};
        if (const auto* grid = std::get_if<Grid>(&work))
            json["kernel"] = instanceNameOf(*grid->kernel);
        if (const auto* copy = std::get_if<Copy>(&work)) {
            const GpuTimeline::Cost cost = GpuTimeline::costOf(*copy);
            if (cost.engine != GpuTimeline::Engine::Multiprocessors)
                json["kind"] = cost.engine == GpuTimeline::Engine::CopyIn ? "copy in" : "copy out";
            json["isPageable"] = cost.holdsHost;
        }
        return json;
    }

    // The host's waits, and the operations that pass the test. The page drops those that are
    // implied.
    template <typename Test>
    Json entriesBefore(Test test) const {
        Json found = Json::array();
        for (size_t i = 0; i < entries_.size(); ++i) {
            if (!entries_[i].operation || test(*entries_[i].operation)) found.push_back(i);
        }
        return found;
    }

    std::vector<Entry> entries_;
    size_t awaited_ = 0;  // how many entries the host has waited for, with the waits themselves
};

}  // namespace primer::emulator
