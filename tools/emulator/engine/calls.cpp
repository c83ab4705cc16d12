// A warp's calls and returns.
#include "engine/block.hpp"

namespace primer::emulator {
namespace {

// A return address and a saved register or two. A GPU often needs more.
constexpr size_t kLeastStackFrame = 16;

void copySlots(LocalMemory& local, Lanes lanes, const std::vector<ptx::Slot>& to, size_t toStart,
               const std::vector<ptx::Slot>& from, size_t fromStart) {
    for (size_t i = 0; i < std::min(to.size(), from.size()); ++i) {
        for (size_t at = 0; at < std::min(to[i].bytes, from[i].bytes); at += 4) {
            blend(local.wordAt(toStart + to[i].offset + at).data(),
                  local.wordAt(fromStart + from[i].offset + at).data(), lanes);
        }
    }
}

size_t recursionBytesFor(const ptx::Function& function, const Frame& caller) {
    for (const Frame* each = &caller; each != nullptr; each = each->caller) {
        if (each->function == &function)
            return caller.recursionBytes + kLeastStackFrame + function.variableBytes;
    }
    return caller.recursionBytes;
}

}  // namespace

Frame& Warp::newFrame(const ptx::Function& function, Lanes lanes, Frame* caller) {
    if (freeFrames_.empty())
        freeFrames_.push_back(frames_.emplace_back(std::make_unique<Frame>()).get());
    Frame& frame = *freeFrames_.back();
    freeFrames_.pop_back();
    frame = {&function, caller, step_.instruction, lanes, 0, 0, 0, std::move(frame.storage)};
    if (caller != nullptr) {
        frame.depth = caller->depth + 1;
        frame.localStart = caller->localStart + caller->function->localBytes;
        frame.recursionBytes = recursionBytesFor(function, *caller);
    }
    const size_t registers = function.registerBytes / sizeof(Frame::Register);
    if (frame.storage.size() < registers) frame.storage.resize(registers);
    local.growTo(frame.localStart + function.localBytes);
    return frame;
}

void Warp::leaveFrame(Frame& frame, Lanes lanes) {
    frame.lanes &= ~lanes;
    if (frame.lanes == 0) freeFrames_.push_back(&frame);
}

// Through a pointer, the lanes may call different functions. Those of the first lane's go now.
void Warp::call() {
    const ptx::Instruction& instruction = *step_.instruction;
    const uint64_t* addresses = step_.values<uint64_t>(0);
    const uint64_t address = addresses[firstLane(step_.lanes)];
    Lanes callers = 0;
    forEachLane(step_.lanes,
                [&](unsigned lane) { callers |= Lanes{addresses[lane] == address} << lane; });

    const auto found = block.program().functions.find(address);
    if (found == block.program().functions.end() || &found->second == block.program().kernel) {
        failLanes(callers, cudaErrorInvalidPc,
                  {FaultId::InvalidFunction,
                   {},
                   {"The pointer does not lead to a __device__ function."},
                   "take the function's address in device code, and construct an object that has "
                   "virtual functions there too. The host's addresses mean nothing on a GPU."});
    }
    const ptx::Function& function = found->second;
    if (recursionBytesFor(function, *frame_) > block.launch.stackLimit) {
        failLanes(
            callers, cudaErrorIllegalAddress,
            {FaultId::StackOverflow,
             {},
             {"The thread is " + std::to_string(frame_->depth + 1) +
              " calls deep, which needs more than its stack of " +
              std::to_string(block.launch.stackLimit) + " bytes."},
             "use a loop in place of the recursion, or raise the limit before the launch with "
             "cudaDeviceSetLimit(cudaLimitStackSize, bytes)."});
    }
    Frame& callee = newFrame(function, callers, frame_);
    copySlots(local, callers, function.parameters, callee.localStart, instruction.arguments,
              frame_->localStart);
    park(function.instructions.data(), &callee, callers);
    step_.lanes &= ~callers;
    if (step_.lanes != 0) parkAt(&instruction);
}

void Warp::returnToCaller() {
    Frame& caller = *frame_->caller;
    copySlots(local, step_.lanes, frame_->call->results, caller.localStart,
              frame_->function->results, frame_->localStart);
    park(frame_->call + 1, &caller, step_.lanes);
    leaveFrame(*frame_, step_.lanes);
}

}  // namespace primer::emulator
