// The program's first operations, and what each of them has to wait for.
#pragma once

#include <optional>
#include <vector>

#include "model/observer.hpp"

namespace primer::emulator {

class StreamLog final : public Observer {
public:
    struct Entry {
        std::shared_ptr<Operation> operation;  // null where the host waits
        const char* kind;
        bool isPageable = false;      // a copy that the driver must pass through its own buffer
        std::vector<size_t> after{};  // earlier entries, at most one from each stream
        bool isAwaited = false;       // by an entry of the host
    };

    void operationBegan(const std::shared_ptr<Operation>& operation, bool hostWillWait) override;
    void hostWaited(bool explicitly) override;

    const std::vector<Entry>& entries() const { return entries_; }
    uint64_t operationsLeftOut() const { return leftOut_; }

private:
    static constexpr size_t kMostEntries = 200;

    template <typename Test>
    std::vector<size_t> lastOfEachStream(Test test) const;

    std::vector<Entry> entries_;
    std::optional<size_t> lastHostWait_;
    uint64_t leftOut_ = 0;
};

}  // namespace primer::emulator
