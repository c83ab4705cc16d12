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

    void add(Job job) {
        const bool isWaitingKernel = job.kernel != nullptr;
        queue_.push_back(std::move(job));
        changed_.notify_all();
        // Once one callback has been stuck, the next ones probably are too.
        if (queue_.size() == 1 && !isWaitingKernel && !emptiesWithin(patience_)) patience_ = 5ms;
    }

    // From a kernel that waits for the host, there is then no way out.
    bool isHostWaiting = false;

    bool isHeldByCallback() const { return !isEmpty() && !queue_.front().kernel; }

    bool emptiesWithin(std::chrono::milliseconds time) {
        return changed_.wait_for(machine().mutex, time, [&] { return isEmpty(); });
    }

private:
    [[noreturn]] void serveForever() {
        const Unwatched unwatched;
        const MachineLock lock;
        while (true) {
            changed_.wait(machine().mutex, [&] { return !isEmpty(); });
            while (!queue_.front().advance(isHostWaiting))
                changed_.wait_for(machine().mutex, isHostWaiting ? 0us : 100us);
            queue_.pop_front();
            changed_.notify_all();
        }
    }

    std::deque<Job> queue_;  // the first is running
    std::condition_variable_any changed_;
    std::chrono::milliseconds patience_ = 1s;
};

Backlog* backlog = nullptr;  // until it is needed

bool mayChangeAfterTheCall(const Work& work) {
    const auto* copy = std::get_if<Copy>(&work);
    return copy != nullptr && memory().find(copy->from.start) == nullptr;
}

}  // namespace

void runOrQueue(const std::shared_ptr<Operation>& operation, bool hostWillWait) {
    const bool isCallback = std::holds_alternative<Callback>(operation->work);
    Job job{operation, hostWillWait};
    if (!isCallback && !hasBacklog() && job.advance(false)) return;
    job.hostWillWait = false;
    if (backlog == nullptr) backlog = new Backlog;
    backlog->add(std::move(job));
    if (mayChangeAfterTheCall(operation->work)) waitForBacklog();
}

bool hasBacklog() {
    return backlog != nullptr && !backlog->isEmpty();
}

void waitForBacklog() {
    if (!hasBacklog() || runningCallback != nullptr || backlog->emptiesWithin(10s)) return;
    if (backlog->isHeldByCallback()) {
        std::fputs(
            "note: a callback has not returned for 10 s. On the emulator, the work of every stream "
            "waits for it.\n",
            stderr);
    }
    backlog->isHostWaiting = true;
    while (!backlog->emptiesWithin(1h)) continue;
    backlog->isHostWaiting = false;
}

}  // namespace primer::emulator
