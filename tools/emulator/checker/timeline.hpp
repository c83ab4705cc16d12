// All that is needed to read a Record: which operation made it, at which site, and in what order.
#pragma once

#include <array>
#include <deque>
#include <unordered_map>
#include <vector>

#include "checker/ordering.hpp"
#include "checker/shadow.hpp"
#include "model/device.hpp"
#include "model/device_lines.hpp"

namespace primer::emulator {

class Timeline {
public:
    struct NumberedSite {
        Site site;
        bool isPeek = false;  // a read that only decides whether, or with what, to call an atomic
        bool isBlockScoped = false;                     // an atomic such as atomicAdd_block
        Access::Manner manner = Access::Manner::Plain;  // set if it is asynchronous
    };

    // Gives each of the program's loads and stores a number that fits in a Record.
    uint16_t numberOf(Site site) {
        auto& [recent, number] =
            recentSites_[reinterpret_cast<uintptr_t>(site) / sizeof(DeviceLine) % kRecentSites];
        if (std::exchange(recent, site) != site) number = lookUp(site);
        return number;
    }
    NumberedSite& siteOf(Record record) { return sites_[record.site()]; }

    // Its records have times from now until the next operation begins.
    void begin(const std::shared_ptr<Operation>& operation) {
        const Time start = ordering.tick();
        if (!entries_.empty()) entries_.back().end = std::min(entries_.back().end, start);
        // One stream that is never waited for must not keep every later operation alive.
        if (entries_.size() > 2 * machine().order.unfinishedCount())
            entries_.erase(std::remove_if(entries_.begin(), entries_.end(), isFinished),
                           entries_.end());
        entries_.push_back({start, kNever, operation});
    }

    // Of the first operation from this one on.
    Time startOf(Serial serial) const {
        const auto isEarlier = [&](const Entry& entry) { return entry.operation->serial < serial; };
        const auto entry = std::partition_point(entries_.begin(), entries_.end(), isEarlier);
        return entry == entries_.end() ? kNever : entry->start;
    }

    // In these, a null `later` stands for the host's own code.

    // Every record that is older than this is certain to come before `later`.
    Time horizonOf(const Operation* later) {
        while (!entries_.empty() && isFinished(entries_.front())) entries_.pop_front();
        return startOf(later == nullptr ? 0 : later->clock.settled + 1);
    }

    // The operation that made the record, if it may still be running when `later` does.
    const Operation* concurrentWith(Record record, const Operation* later) const {
        const Entry* entry = concurrentEntry(record, later);
        return entry != nullptr ? entry->operation.get() : nullptr;
    }

    // For a read or an atomic whose cell `later` is about to take.
    void displace(Shadow& shadow, size_t cell, Record record, const Operation* later) const {
        const Entry* entry = concurrentEntry(record, later);
        if (entry == nullptr) return;
        Displaced& all =
            record.style() == Record::Atomic ? shadow.displacedUpdates : shadow.displacedReads;
        if (all.newest < entries_.front().start) all = {};
        all.add(cell << shadow.shift, (cell + 1) << shadow.shift, entry->operation->stream.id,
                {entry->start, Record::kNoThread, record.site(), record.style()});
    }

    // Calls visit(record, wrote) for each that an access of this kind could conflict with.
    template <typename Visit>
    void forEachRecord(Shadow& shadow, size_t cell, Access::Kind kind, const Operation* later,
                       Visit visit) {
        const Record second = shadow.secondLanes[cell];
        const bool isSecondAnUpdate = second.style() == Record::Atomic;
        if (kind != Access::Kind::Read) {
            for (const auto& [warpgroup, records] : shadow.asyncReads) visit(records[cell], false);
        }
        visit(shadow.writes[cell], true);
        if (kind != Access::Kind::Atomic) {
            visit(shadow.updates[cell], true);
            if (isSecondAnUpdate) visit(second, true);
            if (shadow.displacedUpdates.newest != 0)
                visit(concurrentAmong(shadow.displacedUpdates.at(cell << shadow.shift), later),
                      true);
        }
        if (kind == Access::Kind::Read) return;
        visit(shadow.reads[cell], false);
        if (!isSecondAnUpdate) visit(second, false);
        if (shadow.displacedReads.newest != 0)
            visit(concurrentAmong(shadow.displacedReads.at(cell << shadow.shift), later), false);
    }

    Ordering ordering;  // within a launch

private:
    static constexpr size_t kRecentSites = 4096;

    struct Entry {
        Time start;
        Time end;
        std::shared_ptr<Operation> operation;
    };

    static bool isFinished(const Entry& entry) { return entry.operation->isFinished; }

    __attribute__((noinline)) uint16_t lookUp(Site site) {
        const auto [entry, isNew] = numbers_.try_emplace(site, sites_.size());
        if (isNew) sites_.push_back({site});
        if (sites_.size() > UINT16_MAX)
            stop("the checker follows at most 65535 loads and stores in device code\n");
        return entry->second;
    }

    const Entry* concurrentEntry(Record record, const Operation* later) const {
        const auto isOver = [&](const Entry& entry) { return entry.end <= record.time(); };
        const auto entry = std::partition_point(entries_.begin(), entries_.end(), isOver);
        if (entry == entries_.end() || record.time() < entry->start) return nullptr;
        const Operation& earlier = *entry->operation;
        // While a callback runs, another host thread can add work behind it.
        const bool isOrdered = later == nullptr
                                   ? earlier.isFinished
                                   : later->comesAfter(earlier) || later->serial < earlier.serial;
        return isOrdered ? nullptr : &*entry;
    }

    // Any one of the records that `later` does not follow. Many cells have the same ones.
    Record concurrentAmong(const StreamMap& records, const Operation* later) {
        const Serial serial = later != nullptr ? later->serial : 0;
        if (serial == follower_ && records.isCopyOf(followed_)) return {};
        Record last;
        const auto isFollowed = [&](uint64_t bits) {
            return concurrentEntry(last = Record(bits), later) == nullptr;
        };
        if (!records.all(isFollowed, false)) return last;
        follower_ = serial;
        followed_ = records;
        return {};
    }

    std::vector<NumberedSite> sites_{{nullptr}};
    std::unordered_map<Site, uint16_t> numbers_;
    std::array<std::pair<Site, uint16_t>, kRecentSites> recentSites_{};
    std::deque<Entry> entries_;  // those that the host has not waited for, oldest first
    Serial follower_ = 0;
    StreamMap followed_;
};

}  // namespace primer::emulator
