#include "lab/running/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <exception>
#include <future>
#include <stdexcept>
#include <vector>

namespace primer::lab {
namespace {

std::atomic<bool> interrupted{false};

}  // namespace

unsigned usableCores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void inParallel(size_t jobs, unsigned threads, const std::function<void(size_t)>& job) {
    std::atomic<size_t> next{0};
    std::vector<std::exception_ptr> errors(jobs);
    const auto work = [&] {
        for (size_t i = next++; i < jobs; i = next++) {
            try {
                job(i);
            } catch (...) {
                errors[i] = std::current_exception();
                next = jobs;
            }
        }
    };
    std::vector<std::future<void>> workers(std::min<size_t>(threads, jobs));
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
    for (std::future<void>& worker : workers) worker.get();
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

void catchInterruptions() {
    for (const int signalNumber : {SIGINT, SIGTERM, SIGHUP}) {
        // One that is being ignored, as under nohup, stays so.
        if (std::signal(signalNumber, [](int) { interrupted = true; }) == SIG_IGN)
            std::signal(signalNumber, SIG_IGN);
    }
}

bool wasInterrupted() {
    return interrupted;
}

void throwIfInterrupted() {
    if (interrupted) throw std::runtime_error("interrupted");
}

}  // namespace primer::lab
