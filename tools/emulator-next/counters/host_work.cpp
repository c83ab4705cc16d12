// Counts the inputs that went to the host, and that no kernel ever read.
//
// It follows values, not addresses. So an input still counts as read after it has been padded,
// transposed, packed with another, or moved to constant memory or a texture.
#include <algorithm>
#include <cstring>
#include <map>
#include <unordered_map>

#include "counters/input_copies.hpp"
#include "libraries/nvidia/thrust_work.hpp"
#include "model/device.hpp"
#include "model/traffic.hpp"

namespace primer::emulator {
namespace {

// How often each value has been met, by its bits.
using ValueCounts = std::unordered_map<uint64_t, uint64_t>;

void countValues(ValueCounts& counts, size_t elementBytes, const char* data, size_t bytes) {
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

    // Most answers never give the host an input, and they keep the checker's shortcuts.
    bool needsEveryAccess() const override {
        for (size_t i = 0; i < arrays_.size(); ++i) {
            if (elementsLeftToHost(i) > 0) return true;
        }
        return false;
    }

    void operationBegan(const std::shared_ptr<Operation>& operation, bool /*waits*/) override {
        if (const auto* copy = std::get_if<Copy>(&operation->work)) {
            if (!copies_.follow(*copy) && !hostCanReach(copy->from.start) &&
                hostCanReach(copy->to.start))
                bytesToHost_ += bytesOf(*copy);
        } else if (const auto* grid = std::get_if<Grid>(&operation->work)) {
            for (const KernelArguments::Value& value : grid->arguments.values())
                noteRead(value.bytes, value.size);
        } else if (const auto* routine = std::get_if<Routine>(&operation->work)) {
            for (const auto& [rows, box] : routine->reads)
                libraryBytes_ += box.width * box.height * box.depth;
        }
    }

    void accessed(const Access& access, Region* region) override {
        if (!isSoundRead(access, region) || region->space == Space::Shared) return;
        noteRead(access.address, access.bytes);
        if (access.kind == Access::Kind::Read && region->space != Space::Constant)
            globalBytesSeen_ += access.bytes;
    }

    // Thrust's algorithms run as host code here, but on a GPU they are kernels.
    void hostAccessed(const Access& access, Region* region, const Operation* /*in*/) override {
        if (!isSoundRead(access, region)) return;
        const MachineLock lock;  // the host may have several threads
        if (runningAlgorithm != nullptr) {
            noteRead(access.address, access.bytes);
        } else if (region->space == Space::Managed && region->origin != Region::Origin::Variable) {
            bytesToHost_ += access.bytes;
        }
    }

    void describe(Json& report) override {
        uint64_t unread = 0;
        for (auto& [elementBytes, read] : readBySize_) unread += countUnread(elementBytes, read);
        report["inputs_left_to_host"] = unread;
        report["bytes_copied_to_host"] = bytesToHost_;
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
        const uint64_t unseenBytes = traffic.globalBytesRead - globalBytesSeen_ + libraryBytes_;
        return std::min(leftToHost, unread - std::min(unread, unseenBytes / elementBytes));
    }

    const MarkedArrays& arrays_;
    InputCopies copies_;
    std::vector<ValueCounts> readInPlace_;  // by argument
    std::map<size_t, ValueCounts>
        readBySize_;  // elsewhere, for each size that an input's elements have
    uint64_t globalBytesSeen_ = 0;
    uint64_t libraryBytes_ = 0;
    uint64_t bytesToHost_ = 0;
};

}  // namespace

CallObserver* observeHostWork(const MarkedArrays& arrays) {
    return new HostWork(arrays);
}

}  // namespace primer::emulator
