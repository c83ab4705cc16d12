#include "api/boxes.hpp"

#include "api/call.hpp"
#include "model/fault.hpp"

namespace primer::emulator {
namespace {

constexpr const char* kPitchFix =
    "give the width and both pitches in bytes. A plain array's pitch is the size of one row.";

}  // namespace

Copy checkedRows(const Copy& copy) {
    for (const size_t pitch : {copy.to.pitch, copy.from.pitch}) {
        const bool isOneRow = copy.box.height == 1 && copy.box.depth == 1;
        if (copy.box.isEmpty() || copy.box.width <= pitch || (isOneRow && pitch == 0)) continue;
        throw Refusal{isOneRow ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue,
                      "The rows are " + std::to_string(copy.box.width) +
                          " bytes wide, but a pitch is only " + std::to_string(pitch) + ".",
                      kPitchFix};
    }
    return copy;
}

Rows cornerOf(const cudaPitchedPtr& array, cudaPos corner, const Box& box) {
    requirePointer(array.ptr);
    if (box.depth > 1 && corner.y + box.height > array.ysize) {
        throw Refusal{cudaErrorInvalidPitchValue, "The extent is higher than the array's slices.",
                      "give make_cudaPitchedPtr the number of rows in one slice."};
    }
    require(box.width > array.pitch || corner.x + box.width <= array.pitch,
            "The rows run past the pitch.", kPitchFix);
    const size_t slicePitch = array.pitch * array.ysize;
    return {
        static_cast<char*>(array.ptr) + corner.z * slicePitch + corner.y * array.pitch + corner.x,
        array.pitch, slicePitch};
}

Copy copyDescribedBy(const cudaMemcpy3DParms* parameters) {
    requirePointer(parameters);
    const cudaMemcpy3DParms& p = *parameters;
    if (p.srcArray != nullptr || p.dstArray != nullptr)
        stop("error: the emulator does not support 3D copies of a cudaArray\n");
    const Box box{p.extent.width, p.extent.height, p.extent.depth};
    if (box.isEmpty()) return {{nullptr}, {nullptr}, box};
    return checkedRows({cornerOf(p.dstPtr, p.dstPos, box), cornerOf(p.srcPtr, p.srcPos, box), box});
}

}  // namespace primer::emulator
