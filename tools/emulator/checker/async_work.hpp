// Follows the accesses of cp.async, bulk copies and wgmma until something waits for them. Until
// then their records have a time in the far future, so every other access conflicts with them. Then
// they count as made at the wait.
#pragma once

#include <algorithm>
#include <map>
#include <unordered_map>
#include <vector>

#include "checker/checks.hpp"

namespace primer::emulator {

class AsyncWork final : public WarpCheck {
public:
    void accessed(const Request& request) override {
        const Access& access = request.access;
        if (access.completion == Completion::AtOnce) return;
        const unsigned site = timeline_.numberOf(access.site);
        forEachLane(request.lanes, [&](unsigned lane) {
            Region* region = request.regionOf(lane);
            const char* address = request.addresses[lane];
            if (region == nullptr || !region->holds(address, access.bytes)) return;
            const unsigned thread = running_->threadInCluster() + lane;
            Queue& queue = queueOf(thread, access.completion);
            const Record record(Record::kPending + queue.group, thread, site, Record::Plain);
            timeline_.siteOf(record).manner = access.manner;
            const Piece& piece = queue.pieces.emplace_back(
                Piece{region, region->offsetOf(address), access.bytes, access.writes(), record});
            forEachRecord(piece, record.time(), [&](Record& each) { each = record; });
        });
    }

    void groupCommitted(Lanes lanes, Completion kind) override {
        forEachLane(lanes, [&](unsigned lane) {
            ++queueOf(running_->threadInCluster() + lane, kind).group;
        });
    }

    // Other threads need a barrier after the wait.
    void groupsAwaited(Lanes lanes, Completion kind, size_t groupsLeft) override {
        forEachLane(lanes, [&](unsigned lane) {
            Queue& queue = queueOf(running_->threadInCluster() + lane, kind);
            const auto isDue = [&](const Piece& piece) {
                return uint16_t(queue.group - (piece.record.time() - Record::kPending)) >
                       groupsLeft;
            };
            finish(queue.pieces,
                   std::partition_point(queue.pieces.begin(), queue.pieces.end(), isDue));
        });
        // What has been waited for is over, so even a relaxed arrival can tell of that.
        if (kind != Completion::Copies)
            ordering_.fenced(running_->warpInCluster(), lanes, Scope::Block);
    }

    // A phase's copies are certain to be complete only when some thread has seen it end.
    void barrierUsed(const BarrierUse& use) override {
        using Kind = BarrierUse::Kind;
        ordering_.barrierUsed(use);
        if (use.kind == Kind::Deliver) {
            const unsigned thread = use.warp * kLanes + firstLane(use.lanes);
            append(phases_[use.barrier].current, queueOf(thread, Completion::Mbarrier).pieces);
        }
        const auto found = phases_.find(use.barrier);
        if (found == phases_.end()) return;
        auto& [current, ended] = found->second;
        if (use.kind == Kind::Open) append(ended, current);
        if (use.kind != Kind::Pass || ended.empty()) return;
        finish(ended, ended.end(), ordering_.deliveredBy(use.barrier));
        ordering_.barrierUsed(use);
    }

    void blockExited() override {
        for (const auto& [key, queue] : queues_) {
            if (key % kKinds == static_cast<unsigned>(Completion::BulkReads)) warnOf(queue.pieces);
        }
        for (const auto& [barrier, phase] : phases_) warnOf(phase.current), warnOf(phase.ended);
    }

    void blockEnded() override {
        for (auto& [key, queue] : queues_) finish(queue.pieces, queue.pieces.end());
        for (auto& [barrier, phase] : phases_) {
            append(phase.ended, phase.current);
            finish(phase.ended, phase.ended.end());
        }
        if (!queues_.empty()) queues_.clear();
        phases_.clear();
    }

    void recovered() override { blockEnded(); }

    // For the record of a cp.async that is pending.
    bool isUncommittedCopy(Record record) {
        return record.time() ==
               Record::kPending + queueOf(record.thread(), Completion::Copies).group;
    }

private:
    static constexpr unsigned kKinds = static_cast<unsigned>(Completion::Mbarrier) + 1;

    struct Piece {
        Region* region;
        size_t offset;
        size_t bytes;
        bool isWritten;
        Record record;  // its time says which group it is in
    };
    using Pieces = std::vector<Piece>;

    struct Queue {
        Pieces pieces;
        uint16_t group = 0;  // how many have been committed
    };
    struct Phases {
        Pieces current;
        Pieces ended;
    };

    Queue& queueOf(unsigned thread, Completion kind) {
        return queues_[thread * kKinds + static_cast<unsigned>(kind)];
    }

    static void append(Pieces& to, Pieces& from) {
        to.insert(to.end(), from.begin(), from.end());
        from.clear();
    }

    template <typename Visit>
    static void forEachRecord(const Piece& piece, Time time, Visit visit) {
        Shadow& shadow = shadowOf(*piece.region);
        Record* records = shadow.change(
            piece.isWritten ? shadow.writes
                            : shadow.asyncReads[piece.record.warp() / kWarpgroupWarps],
            time);
        for (size_t at = piece.offset; at < piece.offset + piece.bytes; at += shadow.cellBytes())
            visit(records[at >> shadow.shift]);
    }

    // They count as made now by their own threads, unless `by` says otherwise.
    void finish(Pieces& pieces, Pieces::iterator end, Record by = {}) {
        std::for_each(pieces.begin(), end, [&](const Piece& piece) {
            const Record own = piece.record;
            const Record done =
                by.time() == 0 ? Record(ordering_.now(), own.thread(), own.site(), Record::Plain)
                               : Record(by.time(), by.thread(), own.site(), Record::Plain);
            forEachRecord(piece, done.time(), [&](Record& each) {
                if (each.time() == own.time() && each.thread() == own.thread()) each = done;
            });
        });
        pieces.erase(pieces.begin(), end);
    }

    void warnOf(const Pieces& pieces) {
        const auto piece = std::find_if(pieces.begin(), pieces.end(), [&](const Piece& each) {
            return each.region->rank == running_->rank;
        });
        if (piece == pieces.end() || hasLostThreads) return;
        const Site site = timeline_.siteOf(piece->record).site;
        if (!faults::isFirst(site)) return;
        report({FaultId::CopyOutlastsBlock,
                {site},
                {"The block ends while this copy may still be using " + piece->region->title() +
                 ", and its shared memory then goes to another block."},
                piece->isWritten ? "wait at the copy's mbarrier before the block ends."
                                 : "commit the copy, and call cp.async.bulk.wait_group.read 0 "
                                   "before the block ends.",
                running_->inCluster(running_->cluster, piece->record.thread())});
    }

    std::unordered_map<unsigned, Queue> queues_;  // by thread and kind
    std::map<const void*, Phases> phases_;        // by mbarrier
};

}  // namespace primer::emulator
