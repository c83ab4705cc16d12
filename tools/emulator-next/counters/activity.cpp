#include "counters/activity.hpp"

#include <optional>
#include <utility>

#include "model/traffic.hpp"
#include "report/json_file.hpp"

namespace primer::emulator {
namespace {

constexpr uint64_t kSlowLaunchThreads = 1'000'000;

class Activity final : public Observer {
public:
    void allocated(Region& region) override { allocations_ += needsFreeing(region) ? 1 : 0; }
    void released(const Region& region) override { allocations_ -= needsFreeing(region) ? 1 : 0; }

    void launchRefused(const Launch& launch, const Refusal& refusal) override {
        if (!refused_.is_null()) return;
        refused_ = describe(Shape{launch.grid, launch.block});
        refused_["cause"] = refusal.cause.pieces.front().words;
        refused_["fix"] = refusal.fix.pieces.front().words;
    }

    void launchBegan(const Running& running) override {
        ++launches_;
        const Shape shape{running.grid->blocks, running.grid->threads};
        if (largest_ && shape.threads() <= largest_->threads()) return;
        largest_ = shape;
        // If this launch takes too long and is stopped, the report says why.
        if (shape.threads() >= kSlowLaunchThreads) write();
    }

    void programEnded() override { write(); }

private:
    void write() const {
        writeJsonFile("PRIMER_ACTIVITY_JSON", {{"schema", 1},
                                               {"launches", launches_},
                                               {"threads", largest_ ? largest_->threads() : 0},
                                               {"global_bytes_read", traffic.globalBytesRead},
                                               {"global_bytes_written", traffic.globalBytesWritten},
                                               {"global_atomics", traffic.globalAtomics},
                                               {"shared_accesses", traffic.sharedAccesses},
                                               {"unfreed_allocations", allocations_},
                                               {"largest_launch", describe(largest_)},
                                               {"refused_launch", refused_}});
    }

    struct Shape {
        dim3 grid;
        dim3 block;

        uint64_t threads() const { return volumeOf(grid) * volumeOf(block); }
    };

    static bool needsFreeing(const Region& region) {
        return region.origin == Region::Origin::Allocation || region.origin == Region::Origin::Heap;
    }

    static Json describe(const std::optional<Shape>& shape) {
        if (!shape) return nullptr;
        return {{"grid", {shape->grid.x, shape->grid.y, shape->grid.z}},
                {"block", {shape->block.x, shape->block.y, shape->block.z}}};
    }

    uint64_t launches_ = 0;
    uint64_t allocations_ = 0;
    std::optional<Shape> largest_;
    Json refused_;
};

}  // namespace

void enableActivityReport() {
    static bool isEnabled = false;
    if (!std::exchange(isEnabled, true)) addObserver(new Activity);
}

}  // namespace primer::emulator
