// Streams and events.
#pragma once

#include <memory>
#include <optional>

#include "model/clock.hpp"
#include "model/text.hpp"

namespace primer::emulator {

struct CapturePoint;  // a place in a graph that is being captured

struct Stream {
    // The legacy default stream takes turns with its device's blocking streams, and ignores the
    // non-blocking ones.
    enum class Kind { Legacy, Blocking, NonBlocking };

    // What an operation remembers of its stream, which may be destroyed first.
    struct Identity {
        StreamId id;
        Kind kind;
        int device;
        Site createdAt;  // null for a default stream
        bool isBranchOfGraph = false;
    };

    Identity identity;
    Clock clock{};  // everything that its next operation must follow
    Serial lastQueried = 0;
    std::shared_ptr<CapturePoint> captured{};
    int priority = 0;
    uint64_t operations = 0;  // so far
    Clock queueStart{};       // see WorkOrder::kQueueLength
};

struct Event {
    struct Recording {
        StreamId stream;
        Site site;
        Clock clock;
    };

    int device;
    bool keepsTime;
    std::optional<Recording> recording{};
    Serial lastQueried = 0;
    std::shared_ptr<CapturePoint> captured{};  // in place of a recording

    // For advice only.
    struct Wait {
        StreamId stream;  // 0 for the host
        Site site;
    };
    std::optional<Wait> lastWait{};
};

}  // namespace primer::emulator
