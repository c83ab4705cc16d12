#include "counters/activity.hpp"

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>

#include "runtime/messages.hpp"
#include "runtime/observer.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {
namespace {

class Activity final : public Observer {
public:
    void allocated(Region& region) override { allocations_ += region.name == nullptr ? 1 : 0; }
    void released(const Region& /*region*/) override { --allocations_; }

    void launchRefused(const Launch& launch) override {
        if (!refused_) refused_ = {launch.grid, launch.block};
    }

    void launchBegan() override {
        ++launches_;
        const Shape shape{gridDim, blockDim};
        if (!largest_ || shape.threads() > largest_->threads()) largest_ = shape;
    }

    void accessed(const Access& access, Region* region) override {
        if (region == nullptr || region->space == Space::Constant) return;
        if (region->space == Space::Shared) {
            ++sharedAccesses_;
        } else if (access.kind == Access::Kind::Atomic) {
            ++atomics_;
        } else {
            (access.kind == Access::Kind::Read ? bytesRead_ : bytesWritten_) += access.bytes;
        }
    }

    void write(const char* path) const {
        const Json json{{"schema", 1},
                        {"launches", launches_},
                        {"threads", largest_ ? largest_->threads() : 0},
                        {"global_bytes_read", bytesRead_},
                        {"global_bytes_written", bytesWritten_},
                        {"global_atomics", atomics_},
                        {"shared_accesses", sharedAccesses_},
                        {"unfreed_allocations", allocations_},
                        {"largest_launch", describe(largest_)},
                        {"refused_launch", describe(refused_)}};
        if (!(std::ofstream(path) << json.dump(2) << '\n' << std::flush)) {
            stop("error: cannot write " + std::string(path) +
                 ", which PRIMER_ACTIVITY_JSON names\n");
        }
    }

private:
    using Json = nlohmann::ordered_json;

    struct Shape {
        dim3 grid;
        dim3 block;

        uint64_t threads() const {
            return uint64_t{grid.x} * grid.y * grid.z * block.x * block.y * block.z;
        }
    };

    static Json describe(const std::optional<Shape>& shape) {
        if (!shape) return nullptr;
        return {{"grid", {shape->grid.x, shape->grid.y, shape->grid.z}},
                {"block", {shape->block.x, shape->block.y, shape->block.z}}};
    }

    uint64_t launches_ = 0;
    uint64_t bytesRead_ = 0;
    uint64_t bytesWritten_ = 0;
    uint64_t atomics_ = 0;
    uint64_t sharedAccesses_ = 0;
    uint64_t allocations_ = 0;
    std::optional<Shape> largest_;
    std::optional<Shape> refused_;
};

}  // namespace

void enableActivityReport() {
    static const char* const path = std::getenv("PRIMER_ACTIVITY_JSON");
    static Activity* activity = nullptr;
    if (activity != nullptr || path == nullptr || *path == '\0') return;
    observers[observerCount++] = activity = new Activity;
    std::atexit([] {
        const Unwatched unwatched;
        activity->write(path);
    });
}

}  // namespace primer::emulator
