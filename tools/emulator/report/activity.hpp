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

    void allocated(Region& region) override { unfreedAllocations += needsFreeing(region); }
    void released(const Region& region) override { unfreedAllocations -= needsFreeing(region); }

    void launchRefused(const Launch& launch, const Refusal& why) override {
        if (!refused)
            refused = {
                {launch.grid, launch.block}, why.cause.pieces[0].words, why.fix.pieces[0].words};
    }

    void launchBegan(const Running& current) override {
        ++launches;
        const Shape shape{current.grid->blocks, current.grid->threads};
        if (!largest || shape.threads() > largest->threads()) largest = shape;
    }

    void accessed(const Request& request) override { traffic.add(request); }

    uint64_t launches = 0;
    uint64_t unfreedAllocations = 0;
    Traffic traffic;
    std::optional<Shape> largest;
    std::optional<RefusedLaunch> refused;  // the first

private:
    static bool needsFreeing(const Region& region) {
        return region.origin == Region::Origin::Allocation || region.origin == Region::Origin::Heap;
    }
};

// The totals are written at exit, if PRIMER_ACTIVITY_JSON names a file.
void enableActivityReport();

}  // namespace primer::emulator
