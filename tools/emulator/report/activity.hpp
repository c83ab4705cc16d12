// Totals of what a watched program did on the device.
#pragma once

#include <optional>
#include <string>

#include "model/observer.hpp"
#include "model/traffic.hpp"

namespace primer::emulator {

class Activity : public WarpObserver {
public:
    struct Shape {
        dim3 grid;
        dim3 block;

        uint64_t threads() const { return volumeOf(grid) * volumeOf(block); }
    };

    struct RefusedLaunch {
        Shape shape;
        std::string cause;
        std::string fix;
    };

    void allocated(Region& region) override;
    void released(const Region& region) override;
    void launchRefused(const Launch& launch, const Refusal& refusal) override;
    void launchBegan(const Running& current) override;
    void accessed(const Request& request) override { traffic.add(request); }

    uint64_t launches = 0;
    uint64_t unfreedAllocations = 0;
    Traffic traffic;
    std::optional<Shape> largest;
    std::optional<RefusedLaunch> refused;  // the first
};

// The totals are written at exit, if PRIMER_ACTIVITY_JSON names a file.
void enableActivityReport();

}  // namespace primer::emulator
