// What the layers above, and the actions, need from the engine.
#pragma once

#include <string>
#include <vector>

#include "engine/step.hpp"
#include "model/fault.hpp"
#include "model/observer.hpp"

namespace primer::emulator {

// The warp that this CPU thread is running. Its operation is null in host code.
inline thread_local Running running;

// The running warp's instruction, and then the calls that led to it. Empty in host code.
std::vector<Site> deviceCallers();

// Ends the lanes where they stand; the others try the instruction again. With an error, the launch
// fails and no further block starts. As on a GPU, the program gets the launch's first error.
[[noreturn]] void endLanes(Lanes lanes, cudaError_t error = cudaSuccess);

// The same for a mistake that a GPU stops at. The first of a launch is reported.
[[noreturn]] void failLanes(Lanes lanes, cudaError_t error, Fault fault);

// A lane's memory at a generic address. Observers are not told.
void readBytes(const Step& step, unsigned lane, uint64_t address, void* to, size_t bytes);
void writeBytes(const Step& step, unsigned lane, uint64_t address, const void* from, size_t bytes);
std::string readString(const Step& step, unsigned lane, uint64_t address);

// The state space that an instruction names.
enum class StateSpace : uint8_t { Generic, Global, Shared, Local };
StateSpace stateSpaceOf(const ptx::Opcode& opcode);

// A request that has no addresses yet. A read ignores `values`.
inline Request requestFor(const Step& step, Lanes lanes, size_t bytes, Access::Kind kind,
                          Access::Manner manner, const void* values = nullptr, size_t stride = 0) {
    Request request;
    request.access = {nullptr, bytes, kind, manner, step.site()};
    request.lanes = lanes;
    request.values = kind == Access::Kind::Read ? nullptr : static_cast<const char*>(values);
    request.valueStride = stride;
    return request;
}

// Finds the global or shared memory at each lane's address, tells the observers, and ends the lanes
// that may not use it. So an action calls it before it changes any register.
void locate(const Step& step, Request& request, StateSpace space, const uint64_t* addresses,
            int64_t offset = 0);

}  // namespace primer::emulator
