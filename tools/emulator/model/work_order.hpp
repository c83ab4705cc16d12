// CUDA's rules for which operation comes after which, and for what the host has waited for.
//
// The emulator runs each operation as soon as it is given. That is one of the orders that a GPU may
// choose. The clocks kept here say which other orders it may choose too.
#pragma once

#include <map>
#include <memory>
#include <utility>

#include "model/operation.hpp"

namespace primer::emulator {

class WorkOrder {
public:
    // A stream's queue is finite on a GPU too, and when it is full, the host waits. So work counts
    // as finished once its own stream has been given between one and two times this much more.
    static constexpr size_t kQueueLength = 2048;

    Stream newStream(Stream::Kind kind, int device, Site createdAt = nullptr) {
        return {{++lastStream_, kind, device, createdAt}};
    }

    // Gives the operation its place in the stream, and its clock.
    void enqueue(Stream& stream, const std::shared_ptr<Operation>& operation) {
        if (++stream.operations % kQueueLength == 0)
            hostWaits(std::exchange(stream.queueStart, stream.clock));
        const StreamId id = stream.identity.id;
        const Site site = operation->caller.site;
        operation->stream = stream.identity;
        const Serial serial = operation->serial = ++lastSerial_;
        // An event passes order on. It does no work that could be unfinished.
        if (const auto* wait = std::get_if<WaitForEvent>(&operation->work)) {
            follow(stream, wait->event->recording ? wait->event->recording->clock : Clock());
            wait->event->lastWait = {id, site};
        } else if (const auto* record = std::get_if<RecordEvent>(&operation->work)) {
            record->event->recording = {id, site, follow(stream, {})};
        } else {
            unfinished_[serial] = {operation, stream.clock.serials.at(id)};
            follow(stream, {{id, serial}, serial});
        }
        recent_[serial % recent_.size()] = operation->clock = stream.clock;
    }

    // Puts the stream's later work after `work`, and returns its clock.
    const Clock& follow(Stream& stream, const Clock& work) {
        const Stream::Kind kind = stream.identity.kind;
        DeviceWork& device = devices_[stream.identity.device];
        Clock& clock = stream.clock;
        if (kind == Stream::Kind::Legacy) clock.merge(device.blocking);
        if (kind == Stream::Kind::Blocking) clock.merge(device.legacy);
        clock.merge(work);
        auto next = unfinished_.upper_bound(clock.settled);
        while (next != unfinished_.end() && next->second.operation->isIn(clock)) ++next;
        clock.settled = next == unfinished_.end() ? lastSerial_ : next->first - 1;

        if (kind == Stream::Kind::Legacy) device.legacy = clock;
        if (kind != Stream::Kind::NonBlocking) device.blocking.merge(work);
        device.all.merge(work);
        return clock;
    }

    // What the host waits for when it synchronises with a stream or a device.
    Clock workOf(const Stream& stream) {
        const bool isLegacy = stream.identity.kind == Stream::Kind::Legacy;
        return isLegacy ? devices_[stream.identity.device].blocking : stream.clock;
    }
    Clock workOf(int device) { return devices_[device].all; }

    void hostWaits(const Clock& clock) {
        const auto finishUpTo = [&](Serial serial) {
            while (const auto entry = unfinished_.extract(serial)) {
                entry.mapped().operation->isFinished = true;
                serial = entry.mapped().previous;
            }
            return true;
        };
        clock.serials.all(finishUpTo, true);
    }

    bool isFinished(const Clock& clock) const {
        return clock.serials.all([&](Serial last) { return unfinished_.count(last) == 0; }, true);
    }

    size_t unfinishedCount() const { return unfinished_.size(); }

private:
    struct DeviceWork {
        Clock legacy;
        Clock blocking;  // the legacy stream's too
        Clock all;
    };
    struct Unfinished {
        std::shared_ptr<Operation> operation;
        Serial previous;  // in its stream
    };

    std::map<int, DeviceWork> devices_;
    std::map<Serial, Unfinished> unfinished_;
    std::array<Clock, 16> recent_;  // a StreamMap can reuse a merge only while its result exists
    StreamId lastStream_ = 0;
    Serial lastSerial_ = 0;
};

}  // namespace primer::emulator
