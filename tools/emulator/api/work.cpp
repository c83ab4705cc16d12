#include "api/work.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <condition_variable>
#include <cstdio>

#include "api/call.hpp"
#include "engine/grid_run.hpp"
#include "engine/progress.hpp"
#include "engine/repeats.hpp"
#include "model/device_output.hpp"
#include "model/images.hpp"
#include "model/memory.hpp"
#include "model/variables.hpp"
#include "timing/launch_sample.hpp"
#include "timing/timeline.hpp"

namespace primer::emulator {
namespace {

using namespace std::chrono_literals;

struct Job {
    std::shared_ptr<Operation> operation;
    bool hostWillWait;
    Device& device = machine().devices[operation->stream.device];
    std::unique_ptr<LaunchSample> sample{};
    std::unique_ptr<GridRun> kernel{};

    // Returns false for a kernel that waits for the host, which needs another call later.
    bool advance(bool isHostWaiting) {
        useVariablesOf(device.number);
        if (!kernel) notify(&Observer::operationBegan, operation, hostWillWait);
        const auto* grid = std::get_if<Grid>(&operation->work);
        const ObservedOnlyIf observed(grid == nullptr || grid->kernel->image->isWatched());
        if (!kernel) std::visit(*this, operation->work);
        lasting<Repeats>().ran(*operation);
        if (!kernel) return true;
        const bool hasEnded = kernel->advance(isHostWaiting);
        device.kernelError = kernel->error();
        if (!hasEnded) return false;
        kernel->countLoops();
        if (sample && device.kernelError == cudaSuccess) operation->estimate = sample->finish();
        notify(&Observer::launchEnded);
        lasting<Repeats>().launchEnded(kernel->launch());
        if (!raisesFaults || device.kernelError == cudaSuccess) return true;
        raiseFault(lineOf(operation->caller.site) + ": error: the kernel " + grid->kernel->name +
                   " failed: " + cudaGetErrorString(device.kernelError));
    }

    void operator()(const Grid& grid) {
        if (device.kernelError != cudaSuccess) return;
        if (isWorthEstimating(grid)) sample = std::make_unique<LaunchSample>(*operation);
        if (!lasting<Repeats>().isRepeat(*operation) || (sample && sample->isNew())) {
            kernel = std::make_unique<GridRun>(*operation, sample.get());
        } else if (sample) {
            operation->estimate = sample->finish();
        }
    }

    void operator()(const Copy& copy) const {
        if (device.kernelError != cudaSuccess) return;
        for (size_t row = 0; row < copy.box.height * copy.box.depth; ++row)
            std::memmove(copy.to.row(copy.box, row), copy.from.row(copy.box, row), copy.box.width);
    }

    void operator()(const Fill& fill) const {
        for (size_t row = 0; row < fill.box.height * fill.box.depth; ++row) {
            char* start = fill.to.row(fill.box, row);
            std::memset(start, fill.value, fill.box.width);
            for (size_t at = 0; fill.valueBytes > 1 && at < fill.box.width; at += fill.valueBytes)
                std::memcpy(start + at, &fill.value, fill.valueBytes);
        }
    }

    void operator()(const Routine& routine) const {
        if (device.kernelError == cudaSuccess) routine.function();
    }

    void operator()(const Callback& callback) const {
        flushDeviceOutput();
        const cudaError_t status = device.kernelError;
        runningCallback = operation.get();
        machine().isCallbackRunning = true;
        machine().mutex.unlock();
        const int depth = std::exchange(Unwatched::depth, 0);  // this is the program's own code
        const auto start = std::chrono::steady_clock::now();
        callback.function(status);
        Unwatched::depth = depth;
        machine().mutex.lock();
        gpuTimeline().callbackRan(*operation, std::chrono::steady_clock::now() - start);
        machine().isCallbackRunning = false;
        runningCallback = nullptr;
    }

    void operator()(const Release& release) const {
        memory().release(*memory().find(release.address), operation->caller.site);
    }

    // All that an allocation or an event does is in the clocks.
    template <typename Other>
    void operator()(const Other& /*work*/) const {}
};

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

// A child has only the thread that called fork(), so it must not wait for any other.
void forgetOtherThreads() {
    new (&machine().mutex) std::recursive_mutex;
    new (&memory().mutex) std::recursive_mutex;
    backlog = nullptr;
}

std::chrono::steady_clock::time_point workEnded;
thread_local long sleepsBeforeWork = 0;

// Time that a busy machine takes from the thread is not counted here, so answers do not vary.
long sleepsSoFar() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

}  // namespace

void runOrQueue(const std::shared_ptr<Operation>& operation, bool hostWillWait) {
    [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, forgetOtherThreads);
    Job job{operation, hostWillWait};
    if (servesPyTorch && std::holds_alternative<Grid>(operation->work)) {
        waitForBacklog();  // a fault can be raised only in the thread that made the call
        while (!job.advance(true)) continue;
    } else if (std::holds_alternative<Callback>(operation->work) || hasBacklog() ||
               !job.advance(false)) {
        job.hostWillWait = false;
        if (backlog == nullptr) backlog = new Backlog;
        backlog->add(std::move(job));
        // The program may change ordinary memory as soon as the call returns.
        const auto* copy = std::get_if<Copy>(&operation->work);
        if (copy != nullptr && memory().find(copy->from.start) == nullptr) waitForBacklog();
    }
    workEnded = std::chrono::steady_clock::now();
    sleepsBeforeWork = sleepsSoFar();
}

void recoverIfFaultWasRaised() {
    if (!hasRaisedFault.exchange(false)) return;
    running = {};
    currentWarp = nullptr;
    showProgressOf(nullptr);
    flushDeviceOutput();
    notify(&Observer::recovered);
    for (Device& device : machine().devices) {
        machine().order.hostWaits(machine().order.workOf(device.number));
        device.kernelError = cudaSuccess;
    }
}

bool hasSleptSinceWork() {
    return std::chrono::steady_clock::now() - workEnded > 80ms && sleepsSoFar() > sleepsBeforeWork;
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
