#include "api/backlog.hpp"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <thread>

#include "api/call.hpp"
#include "api/work.hpp"
#include "model/memory.hpp"

namespace primer::emulator {
namespace {

using namespace std::chrono_literals;

class Backlog {
public:
    Backlog() {
        std::thread([this] { serveForever(); }).detach();
    }

    bool isEmpty() const { return queue_.empty(); }

    void add(const std::shared_ptr<Operation>& operation) {
        queue_.push_back(operation);
        changed_.notify_all();
        // Once one callback has been stuck, the next ones probably are too.
        if (queue_.size() == 1 && !emptiesWithin(patience_)) patience_ = 5ms;
    }

    bool emptiesWithin(std::chrono::milliseconds time) {
        return changed_.wait_for(machine().mutex, time, [&] { return isEmpty(); });
    }

private:
    [[noreturn]] void serveForever() {
        const Unwatched unwatched;
        const MachineLock lock;
        while (true) {
            changed_.wait(machine().mutex, [&] { return !isEmpty(); });
            runWork(queue_.front(), false);
            queue_.pop_front();
            changed_.notify_all();
        }
    }

    std::deque<std::shared_ptr<Operation>> queue_;  // the first is running
    std::condition_variable_any changed_;
    std::chrono::milliseconds patience_ = 1s;
};

Backlog* backlog = nullptr;  // until the first callback

bool mayChangeAfterTheCall(const Work& work) {
    const auto* copy = std::get_if<Copy>(&work);
    return copy != nullptr && memory().find(copy->from.start) == nullptr;
}

}  // namespace

void runOrQueue(const std::shared_ptr<Operation>& operation, bool hostWillWait) {
    const bool isCallback = std::holds_alternative<Callback>(operation->work);
    if (!isCallback && !hasBacklog()) {
        runWork(operation, hostWillWait);
        return;
    }
    if (backlog == nullptr) backlog = new Backlog;
    backlog->add(operation);
    if (mayChangeAfterTheCall(operation->work)) waitForBacklog();
}

bool hasBacklog() {
    return backlog != nullptr && !backlog->isEmpty();
}

void waitForBacklog() {
    if (!hasBacklog() || runningCallback != nullptr || backlog->emptiesWithin(10s)) return;
    std::fputs(
        "note: a callback has not returned for 10 s. On the emulator, the work of every stream "
        "waits for it.\n",
        stderr);
    while (!backlog->emptiesWithin(1h)) continue;
}

}  // namespace primer::emulator
