// The modifiers of a load, a store or an atomic, worked out once and kept in its Action.
#pragma once

#include <atomic>
#include <cstring>

#include "engine/engine.hpp"

namespace primer::emulator {

struct MemoryOptions {
    StateSpace space;
    Access::Manner manner;
    uint8_t length : 3;  // of a vector
    bool isPoll : 1;     // a thread may use it to wait for another
    bool acquires : 1;
    bool releases : 1;
    Scope scope;

    static uint32_t of(const ptx::Opcode& opcode) {
        const bool acquires = opcode.has("acquire") || opcode.has("acq_rel");
        const bool releases = opcode.has("release") || opcode.has("acq_rel");
        const Access::Manner manner = acquires || releases || opcode.has("relaxed")
                                          ? Access::Manner::Strong
                                      : opcode.has("volatile") ? Access::Manner::Volatile
                                                               : Access::Manner::Plain;
        MemoryOptions options{
            stateSpaceOf(opcode),
            manner,
            0,
            manner != Access::Manner::Plain || opcode.has("cg") || opcode.has("cv"),
            acquires,
            releases,
            opcode.has("cta") ? Scope::Block : Scope::Device};
        options.length = opcode.vectorLength();
        uint32_t bits = 0;
        std::memcpy(&bits, &options, sizeof(options));
        return bits;
    }

    static MemoryOptions in(const Step& step) {
        MemoryOptions options;
        std::memcpy(&options, &step.instruction->action.options, sizeof(options));
        return options;
    }
};

inline void fenceLanes(Lanes lanes, Scope scope) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    notify(&WarpObserver::fenced, lanes, scope);
}

// The warp has polled with this request, and found what is at its addresses now.
void notePoll(const Step& step, const Request& request);

}  // namespace primer::emulator
