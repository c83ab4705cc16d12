#include "profiler/page/stream_log.hpp"

#include <map>

#include "model/memory.hpp"

namespace primer::emulator {
namespace {

bool isOnHost(const void* address) {
    const Region* region = memory().find(address);
    return region == nullptr || region->space == Space::Pinned;
}

struct KindOfWork {
    const char* operator()(const Copy& copy) const {
        if (isOnHost(copy.from.start) == isOnHost(copy.to.start)) return "copy";
        return isOnHost(copy.from.start) ? "copy in" : "copy out";
    }
    const char* operator()(const Grid& /*grid*/) const { return "kernel"; }
    const char* operator()(const Fill& /*fill*/) const { return "memset"; }
    const char* operator()(const Routine& /*routine*/) const { return "library call"; }
    const char* operator()(const Callback& /*callback*/) const { return "callback"; }
    const char* operator()(const Allocate& /*allocate*/) const { return "allocate"; }
    const char* operator()(const Release& /*release*/) const { return "free"; }
    const char* operator()(const RecordEvent& /*record*/) const { return "record event"; }
    const char* operator()(const WaitForEvent& /*wait*/) const { return "wait for event"; }
};

bool usesPageableMemory(const Work& work) {
    const auto* copy = std::get_if<Copy>(&work);
    return copy != nullptr &&
           (memory().find(copy->from.start) == nullptr || memory().find(copy->to.start) == nullptr);
}

}  // namespace

// What the host has already waited for is reached through its last wait.
template <typename Test>
std::vector<size_t> StreamLog::lastOfEachStream(Test test) const {
    std::map<StreamId, size_t> last;
    for (size_t i = 0; i < entries_.size(); ++i) {
        const Entry& entry = entries_[i];
        if (entry.operation && !entry.isAwaited && test(*entry.operation))
            last[entry.operation->stream.id] = i;
    }
    std::vector<size_t> found;
    found.reserve(last.size() + 1);
    for (const auto& each : last) found.push_back(each.second);
    return found;
}

void StreamLog::operationBegan(const std::shared_ptr<Operation>& operation, bool /*hostWillWait*/) {
    if (entries_.size() >= kMostEntries) {
        ++leftOut_;
        return;
    }
    Entry entry{
        operation, std::visit(KindOfWork(), operation->work), usesPageableMemory(operation->work),
        lastOfEachStream([&](const Operation& other) { return operation->comesAfter(other); })};
    if (lastHostWait_) entry.after.push_back(*lastHostWait_);
    entries_.push_back(entry);
}

void StreamLog::hostWaited(bool /*explicitly*/) {
    if (entries_.size() >= kMostEntries) return;
    Entry wait{nullptr, "host waits", false,
               lastOfEachStream([](const Operation& other) { return other.isFinished; })};
    if (wait.after.empty()) return;
    for (Entry& entry : entries_) entry.isAwaited = entry.operation && entry.operation->isFinished;
    if (lastHostWait_) wait.after.push_back(*lastHostWait_);
    lastHostWait_ = entries_.size();
    entries_.push_back(wait);
}

}  // namespace primer::emulator
