#include "checker/pending_copies.hpp"

#include <cstring>

#include "checker/phrases.hpp"
#include "checker/shadow.hpp"
#include "model/fault.hpp"

namespace primer::emulator {

void PendingCopies::start(char* to, size_t bytes, Site site, unsigned thread) {
    Thread& own = threads_[thread];
    Copy& copy = own.copies.emplace_back(Copy{to, bytes, site, thread, own.groups, {}});
    std::memcpy(copy.data.data(), to, bytes);
    std::memset(to, kFreshByte, bytes);
    byDestination_[to] = &copy;
    ++count_;
}

void PendingCopies::land(const Copy& copy) {
    std::memcpy(copy.to, copy.data.data(), copy.bytes);
    const auto entry = byDestination_.find(copy.to);
    if (entry != byDestination_.end() && entry->second == &copy) byDestination_.erase(entry);
    --count_;
}

bool PendingCopies::objectTo(const Access& access, const Region& region,
                             const Running& current) const {
    const auto after = byDestination_.lower_bound(access.address + access.bytes);
    if (after == byDestination_.begin()) return false;
    const Copy& copy = *std::prev(after)->second;
    if (copy.to + copy.bytes <= access.address) return false;
    // Threads past the edge of a tile often all copy the same, clamped element.
    if (access.manner == Access::Manner::Async && copy.thread != current.thread) return false;
    if (!faults::isFirst(access.site)) return true;

    const bool isCommitted = threads_[copy.thread].groups > copy.group;
    const bool isOwn = copy.thread == current.thread;
    report(
        {"asynchronous copy not waited for",
         callersFrom(access.site),
         {"It " + faults::describe(access, region) + ".",
          lineOf(copy.site) + ": " +
              (isOwn ? "this thread" : describeThread(*current.grid, current.block, copy.thread)) +
              " started a copy to the same place, and " +
              (isCommitted ? "has not waited for its group." : "has not even committed it."),
          "__syncthreads() does not wait for copies. A wait covers only the thread's own "
          "committed groups, and leaves out as many of the newest as its argument says."},
         "commit the copy and wait for its group, with __pipeline_wait_prior or "
         "cp.async.wait_group. If other threads use the data, put __syncthreads() after that.",
         current});
    return true;
}

void PendingCopies::clear() {
    if (count_ == 0) return;
    for (Thread& thread : threads_) thread.copies.clear();
    byDestination_.clear();
    count_ = 0;
}

}  // namespace primer::emulator
