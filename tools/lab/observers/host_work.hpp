// Counts the inputs that went to the host, and that no kernel ever read.
//
// It follows values, not addresses. So an input still counts as read after it has been padded,
// transposed, packed with another, or moved to constant memory or a texture.
#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <unordered_map>

#include "lab/observers/call_observer.hpp"
#include "model/device.hpp"

namespace primer::observers {

// How often each value has been met, by its bits.
using ValueCounts = std::unordered_map<uint64_t, uint64_t>;

inline void countValues(ValueCounts& counts, size_t elementBytes, const char* data, size_t bytes) {
    for (size_t at = 0; at + elementBytes <= bytes; at += elementBytes) {
        uint64_t bits = 0;
        std::memcpy(&bits, data + at, elementBytes);
        ++counts[bits];
    }
}

class HostWork final : public CallObserver {
public:
    explicit HostWork(const MarkedArrays& arrays)
        : arrays_(arrays), copies_(arrays), readInPlace_(arrays.size()) {
        for (const MarkedArray& array : arrays) {
            if (array.isInput) readBySize_.try_emplace(array.elementBytes);
        }
    }

    // Following values is slow, and most answers never give the host an input.
    void launchBegan(const Running& /*current*/) override {
        followsValues_ = false;
        for (size_t i = 0; i < arrays_.size(); ++i)
            followsValues_ = followsValues_ || elementsLeftToHost(i) > 0;
    }

    void operationBegan(const std::shared_ptr<Operation>& operation, bool /*waits*/) override {
        if (const auto* copy = std::get_if<Copy>(&operation->work)) {
            if (!copies_.follow(*copy) && !hostCanReach(copy->from.start) &&
                hostCanReach(copy->to.start))
                bytesToHost_ += bytesOf(*copy);
        } else if (const auto* grid = std::get_if<Grid>(&operation->work)) {
            forEachArgument(*grid, [&](const char* data, size_t bytes) { noteRead(data, bytes); });
        } else if (const auto* routine = std::get_if<Routine>(&operation->work)) {
            for (const auto& [rows, box] : routine->reads)
                unseenBytes_ += box.width * box.height * box.depth;
        }
    }

    void accessed(const Request& request) override {
        const Access& access = request.access;
        if (followsValues_) {
            forEachLane(request.lanes, [&](unsigned lane) {
                const Region* region = request.regionOf(lane);
                if (isSoundRead(request.accessOf(lane), region) && region->space != Space::Shared)
                    noteRead(request.addresses[lane], access.bytes);
            });
        } else if (!access.writes() && request.region != nullptr &&
                   request.region->space != Space::Shared) {
            unseenBytes_ += countLanes(request.lanes) * access.bytes;
        }
    }

    void hostAccessed(const Access& access, Region* region, const Operation* /*in*/) override {
        if (!isSoundRead(access, region) || region->space != Space::Managed ||
            region->origin == Region::Origin::Variable)
            return;
        const MachineLock lock;  // the host may have several threads
        bytesToHost_ += access.bytes;
    }

    void describe(RunReport& report) override {
        uint64_t unread = 0;
        for (auto& [elementBytes, read] : readBySize_) unread += countUnread(elementBytes, read);
        report.clues.inputsLeftToHost = unread;
    }

private:
    static bool isSoundRead(const Access& access, const Region* region) {
        return access.kind != Access::Kind::Write && region != nullptr && region->isLive() &&
               region->holds(access.address, access.bytes);
    }

    // Reads of an input in its own array are kept apart, so that they cannot pass for another's.
    void noteRead(const char* data, size_t bytes) {
        for (size_t i = 0; i < arrays_.size(); ++i) {
            if (!arrays_[i].isInput || !arrays_[i].holds(data)) continue;
            countValues(readInPlace_[i], arrays_[i].elementBytes, data, bytes);
            return;
        }
        for (auto& [elementBytes, read] : readBySize_) countValues(read, elementBytes, data, bytes);
    }

    uint64_t elementsLeftToHost(size_t argument) const {
        const uint64_t onHost = copies_.bytesOnHost(argument);
        return (onHost - std::min(onHost, copies_.bytesSentToDevice(argument))) /
               arrays_[argument].elementBytes;
    }

    uint64_t countUnread(size_t elementBytes, ValueCounts& read) const {
        ValueCounts given;
        uint64_t leftToHost = 0;
        for (size_t i = 0; i < arrays_.size(); ++i) {
            if (arrays_[i].elementBytes != elementBytes || elementsLeftToHost(i) == 0) continue;
            countValues(given, elementBytes, arrays_[i].before.data(), arrays_[i].bytes());
            for (const auto& [bits, count] : readInPlace_[i]) read[bits] += count;
            leftToHost += elementsLeftToHost(i);
        }
        uint64_t unread = 0;
        for (const auto& [bits, count] : given) unread += count - std::min(count, read[bits]);

        // Reads whose values were not seen get the benefit of the doubt.
        return std::min(leftToHost, unread - std::min(unread, unseenBytes_ / elementBytes));
    }

    const MarkedArrays& arrays_;
    InputCopies copies_;
    std::vector<ValueCounts> readInPlace_;      // by argument
    std::map<size_t, ValueCounts> readBySize_;  // elsewhere, for each size of an input's elements
    bool followsValues_ = false;
    uint64_t unseenBytes_ = 0;
    double& bytesToHost_ = counters["bytes_copied_to_host"];
};

}  // namespace primer::observers
