// A vector clock: for each stream, the last operation that is known to have finished.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace primer::emulator {

using StreamId = uint64_t;
using Serial = uint64_t;  // operations are numbered from 1, in the order that the host gave them

class Clock {
public:
    struct Entry {
        StreamId stream;
        Serial serial;
    };

    Serial at(StreamId stream) const {
        const auto entry = find(entries_, stream);
        return entry != entries_.end() && entry->stream == stream ? entry->serial : 0;
    }

    void advance(StreamId stream, Serial serial) {
        const auto entry = find(entries_, stream);
        if (entry == entries_.end() || entry->stream != stream) {
            entries_.insert(entry, {stream, serial});
        } else {
            entry->serial = std::max(entry->serial, serial);
        }
    }

    void merge(const Clock& other) {
        for (const Entry& entry : other.entries_) advance(entry.stream, entry.serial);
    }

    template <typename Test>
    void eraseIf(Test test) {
        entries_.erase(std::remove_if(entries_.begin(), entries_.end(), test), entries_.end());
    }

    const std::vector<Entry>& entries() const { return entries_; }

private:
    template <typename Entries>
    static auto find(Entries& entries, StreamId stream) -> decltype(entries.begin()) {
        return std::partition_point(entries.begin(), entries.end(),
                                    [&](const Entry& entry) { return entry.stream < stream; });
    }

    std::vector<Entry> entries_;  // sorted by stream
};

}  // namespace primer::emulator
