// The program's first operations, and what each of them has to wait for.
#pragma once

#include <optional>
#include <vector>

#include "model/memory.hpp"
#include "profiler/kernel_names.hpp"
#include "profiler/profile.hpp"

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
            lastOfEachStream([&](const Operation& other) { return operation->comesAfter(other); });
        append(operation, json);
    }

    void addHostWait() {
        if (entries_.size() >= kMostEntries) return;
        const Json after =
            lastOfEachStream([](const Operation& other) { return other.isFinished; });
        if (after.empty()) return;
        for (Entry& entry : entries_)
            entry.isAwaited = entry.operation && entry.operation->isFinished;
        append(nullptr, {{"kind", "host waits"}, {"after", after}});
        lastHostWait_ = entries_.size() - 1;
    }

    Json describe() const {
        Json list = Json::array();
        for (const Entry& entry : entries_) {
            list.push_back(entry.json);
            if (entry.operation) list.back().update(Json(placeOf(entry.operation->caller.site)));
        }
        return list;
    }

    uint64_t leftOut = 0;

private:
    static constexpr size_t kMostEntries = 200;

    struct Entry {
        std::shared_ptr<Operation> operation;  // null where the host waits
        Json json;
        bool isAwaited = false;  // by an entry of the host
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
            const Region* from = memory().find(copy->from.start);
            const Region* to = memory().find(copy->to.start);
            const auto isOnHost = [](const Region* side) {
                return side == nullptr || side->space == Space::Pinned;
            };
            if (isOnHost(from) != isOnHost(to))
                json["kind"] = isOnHost(from) ? "copy in" : "copy out";
            json["isPageable"] = from == nullptr || to == nullptr;
        }
        return json;
    }

    // What the host has already waited for is reached through its last wait.
    template <typename Test>
    Json lastOfEachStream(Test test) const {
        std::map<StreamId, size_t> last;
        for (size_t i = 0; i < entries_.size(); ++i) {
            const Entry& entry = entries_[i];
            if (entry.operation && !entry.isAwaited && test(*entry.operation))
                last[entry.operation->stream.id] = i;
        }
        Json found = Json::array();
        for (const auto& [stream, entry] : last) found.push_back(entry);
        return found;
    }

    void append(const std::shared_ptr<Operation>& operation, Json json) {
        if (lastHostWait_) json["after"].push_back(*lastHostWait_);
        entries_.push_back({operation, json});
    }

    std::vector<Entry> entries_;
    std::optional<size_t> lastHostWait_;
};

}  // namespace primer::emulator
