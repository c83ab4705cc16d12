// When each operation would start and end on the card, in microseconds. Events read this clock.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <thread>

#include "model/lasting.hpp"
#include "model/operation.hpp"

namespace primer::emulator {

class GpuTimeline {
public:
    // The program's own code takes the time that it really takes, from one call to the next.
    void callBegan();
    void callEnded();

    void hostSpends(double microseconds) { host_ += microseconds; }
    void hostWaitsUntil(double time);

    // A callback is the program's own code too, and all later work waits for it.
    void callbackRan(const Operation& callback, std::chrono::duration<double, std::micro> time);

    // Sets its start and end. It can start once the work that its clock names has ended.
    void place(Operation& operation);

    // Work of one kind takes turns, whatever its stream.
    enum class Engine { None, Multiprocessors, CopyIn, CopyOut };
    struct Cost {
        Engine engine = Engine::None;
        double busy = 0;  // how long it keeps that from other work
        double duration = 0;
        bool holdsHost = false;
    };

    static Cost costOf(const Copy& copy);

    static inline std::atomic<uint64_t> launches{0};

private:
    // What the calling thread has had from the system so far.
    struct ThreadUse {
        ThreadUse();

        std::chrono::steady_clock::time_point readAt = std::chrono::steady_clock::now();
        std::thread::id thread = std::this_thread::get_id();
        double microseconds;  // on a core
        long sleeps;
    };

    static Cost costOf(const Operation& operation);

    double host_ = 0;
    double shortPauses_ = 0;  // since the last operation
    bool wasEventLast_ = false;
    std::chrono::steady_clock::time_point lastCall_ = std::chrono::steady_clock::now();
    ThreadUse beforePause_;  // read at most half a long pause before the last call ended
    std::map<std::pair<int, Engine>, double> freeFrom_;  // by device too
};

inline GpuTimeline& gpuTimeline() {
    return lasting<GpuTimeline>();
}

}  // namespace primer::emulator
