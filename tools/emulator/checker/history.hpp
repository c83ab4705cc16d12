// Says which operation made a Record, for as long as the host has not waited for that operation.
#pragma once

#include <deque>
#include <memory>

#include "checker/record.hpp"
#include "model/operation.hpp"

namespace primer::emulator {

class History {
public:
    // Its records have times from `start` until the next operation starts.
    void add(const std::shared_ptr<Operation>& operation, Time start);
    Time startOf(const Operation& operation) const;

    // In these, a null `later` stands for the host's own code.

    // Every record that is older than this is certain to come before `later`.
    Time horizonOf(const Operation* later);

    // The operation that made the record, if it may still be running when `later` does.
    const Operation* concurrentWith(Record record, const Operation* later) const;

private:
    struct Entry {
        Time start;
        Time end;
        std::shared_ptr<Operation> operation;
    };

    void dropFinished();

    std::deque<Entry> entries_;  // oldest first
};

}  // namespace primer::emulator
