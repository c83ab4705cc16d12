// A crash that CUDA does not explain goes to the handler that was there before.
#include <algorithm>
#include <array>
#include <csignal>

#include "api/call.hpp"
#include "model/images.hpp"
#include "model/memory.hpp"

namespace primer::emulator {
namespace {

std::array<struct sigaction, NSIG> earlierActions;

void reportIfCudasMemory(const char* address) {
    const Region* region = Memory::reserved.holds(address) ? memory().find(address) : nullptr;
    if (region == nullptr) return;
    // Past this handler's frames come the system's return from it, and then the crashed function.
    std::vector<Site> callers = callersFrom(nullptr);
    const auto isOwn = [](Site site) { return site == nullptr || isInReadOnlyImage(site); };
    const auto signalReturn = std::find_if_not(callers.begin(), callers.end(), isOwn);
    if (callers.end() - signalReturn < 2) return;
    // A Site lies behind its instruction, as a return address does.
    signalReturn[1] = static_cast<const char*>(signalReturn[1]) + 1;

    // The first thing that free() does is to read the size that malloc() keeps in front of a block.
    if (address < region->pointer && region->pointer - address <= 16 && !isOwn(signalReturn[1])) {
        const char* function = region->space == Space::Pinned ? "cudaFreeHost" : "cudaFree";
        reportAndEnd({FaultId::WrongFree,
                      callers,
                      {"It gives " + region->title() +
                       " to free or delete. Those take only memory from malloc or new."},
                      "release it with " + Text(function) + "."});
    }
    if (!devicePointers.holds(address)) return;
    reportAndEnd({FaultId::DevicePointerOnHost,
                  callers,
                  {"Host code uses " + region->title() + ", which is on the GPU."},
                  "copy it with cudaMemcpy and use the copy, or allocate with cudaMallocManaged."});
}

void handleCrash(int signalNumber, siginfo_t* details, void* /*context*/) {
    const Unwatched unwatched;
    raisesFaults = false;
    if (signalNumber == SIGSEGV) reportIfCudasMemory(static_cast<char*>(details->si_addr));
    notify(&Observer::errorsWentUnread);
    // On return, the instruction crashes again. A signal that was sent must be sent again.
    sigaction(signalNumber, &earlierActions[signalNumber], nullptr);
    if (details->si_code <= 0) std::raise(signalNumber);
}

}  // namespace

void catchCrashes() {
    static bool isInstalled = false;
    if (std::exchange(isInstalled, true)) return;
    struct sigaction action{};
    action.sa_sigaction = handleCrash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;  // Python's faulthandler has a stack of its own
    for (const int signalNumber : {SIGSEGV, SIGBUS, SIGFPE})
        sigaction(signalNumber, &action, &earlierActions[signalNumber]);
}

}  // namespace primer::emulator
