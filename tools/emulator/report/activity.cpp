#include "report/activity.hpp"

#include <utility>

#include "report/json_file.hpp"

namespace primer::emulator {
namespace {

constexpr const char* kActivityVariable = "PRIMER_ACTIVITY_JSON";

Json describeShape(const Activity::Shape& shape) {
    return {{"grid", {shape.grid.x, shape.grid.y, shape.grid.z}},
            {"block", {shape.block.x, shape.block.y, shape.block.z}}};
}

class ActivityReport final : public Activity {
public:
    void programEnded() override {
        Json refusal;
        if (refused) {
            refusal = describeShape(refused->shape);
            refusal["cause"] = refused->cause;
            refusal["fix"] = refused->fix;
        }
        writeJsonFile(kActivityVariable,
                      {{"schema", 1},
                       {"launches", launches},
                       {"threads", largest ? largest->threads() : 0},
                       {"global_bytes_read", traffic.globalBytesRead},
                       {"global_bytes_written", traffic.globalBytesWritten},
                       {"global_atomics", traffic.globalAtomics},
                       {"shared_accesses", traffic.sharedAccesses},
                       {"unfreed_allocations", unfreedAllocations},
                       {"largest_launch", largest ? describeShape(*largest) : Json()},
                       {"refused_launch", refusal}});
    }
};

}  // namespace

void enableActivityReport() {
    static bool isEnabled = false;
    if (!std::exchange(isEnabled, true) && pathNamedBy(kActivityVariable) != nullptr)
        addObserver(new ActivityReport);
}

}  // namespace primer::emulator
