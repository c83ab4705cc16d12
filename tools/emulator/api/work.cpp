#include "api/work.hpp"

#include <cstring>

#include "api/call.hpp"
#include "model/device_output.hpp"
#include "model/memory.hpp"
#include "model/variables.hpp"

namespace primer::emulator {
namespace {

struct Runner {
    const Operation& operation;
    Device& device;
    std::unique_ptr<GridRun>& kernel;

    void operator()(const Grid& /*grid*/) const {
        if (device.kernelError == cudaSuccess) kernel = std::make_unique<GridRun>(operation);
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
        runningCallback = &operation;
        machine().isCallbackRunning = true;
        machine().mutex.unlock();
        {
            const Watched watched;
            callback.function(status);
        }
        machine().mutex.lock();
        machine().isCallbackRunning = false;
        runningCallback = nullptr;
    }

    void operator()(const Release& release) const {
        memory().release(*memory().find(release.address), operation.caller.site);
    }

    // All that these do is in the clocks.
    void operator()(const Allocate& /*allocate*/) const {}
    void operator()(const RecordEvent& /*record*/) const {}
    void operator()(const WaitForEvent& /*wait*/) const {}
};

}  // namespace

bool Job::advance(bool isHostWaiting) {
    Device& device = machine().devices[operation->stream.device];
    useVariablesOf(device.number);
    if (!kernel) {
        notify(&Observer::operationBegan, operation, hostWillWait);
        std::visit(Runner{*operation, device, kernel}, operation->work);
    }
    if (!kernel) return true;
    const bool hasEnded = kernel->advance(isHostWaiting);
    device.kernelError = kernel->error();
    if (hasEnded) notify(&Observer::launchEnded);
    return hasEnded;
}

}  // namespace primer::emulator
