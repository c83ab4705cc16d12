// A piece of work in a stream. It owns everything that it needs, so it can be kept and run later.
#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <set>
#include <variant>
#include <vector>

#include "emulator/graph_api.h"
#include "model/address_space.hpp"
#include "model/kernel.hpp"
#include "model/lanes.hpp"
#include "model/stream.hpp"

namespace primer::emulator {

// A kernel's arguments, copied as bytes.
class KernelArguments {
public:
    // `values` holds the address of each argument, as for cudaLaunchKernel.
    KernelArguments(const Kernel& kernel, void* const* values) {
        for (const auto& [offset, bytes] : kernel.parameters) {
            storage_->resize((offset + bytes) / sizeof(Piece) + 1);
            std::memcpy(const_cast<char*>(data()) + offset, *values++, bytes);
        }
    }

    // Each lies at its parameter's offset.
    const char* data() const { return reinterpret_cast<const char*>(storage_->data()); }
    size_t size() const { return storage_->size() * sizeof(Piece); }

private:
    struct alignas(128) Piece {
        char bytes[128];
    };

    // Never changed, so copies can share it.
    std::shared_ptr<std::vector<Piece>> storage_ = std::make_shared<std::vector<Piece>>(1);
};

inline uint64_t volumeOf(dim3 shape) {
    return uint64_t{shape.x} * shape.y * shape.z;
}

struct Grid {
    const Kernel* kernel;
    dim3 blocks;
    dim3 threads;
    size_t dynamicSharedBytes;
    KernelArguments arguments;
    bool isCooperative = false;
    dim3 cluster{};               // in blocks
    bool hasOwnClusters = false;  // whether the program gave that

    dim3 clusters() const {
        return {blocks.x / cluster.x, blocks.y / cluster.y, blocks.z / cluster.z};
    }
    unsigned warpsPerBlock() const { return (volumeOf(threads) + kLanes - 1) / kLanes; }
};

// Rows of bytes, stacked in slices.
struct Box {
    size_t width;
    size_t height = 1;
    size_t depth = 1;

    bool isEmpty() const { return width == 0 || height == 0 || depth == 0; }
};

// Where a box lies in memory.
struct Rows {
    char* start;
    size_t pitch = 0;
    size_t slicePitch = 0;

    char* row(const Box& box, size_t number) const {
        return start + number / box.height * slicePitch + number % box.height * pitch;
    }
};

inline Rows rowsAt(const void* start, size_t pitch = 0, size_t slicePitch = 0) {
    return {contentsAt(start), pitch, slicePitch};
}

struct Copy {
    Rows to;
    Rows from;
    Box box;
};

struct Fill {
    Rows to;
    Box box;
    int value;
    size_t valueBytes = 1;  // only a graph's node can have more
};

// A library's work, such as a cuBLAS call. It runs on the CPU as a whole, and lists what it
// touches.
struct Routine {
    struct Area {
        Rows rows;
        Box box;
    };

    std::function<void()> function;
    std::vector<Area> reads;
    std::vector<Area> writes;
    double flops = 0;
    bool usesTensorCores = false;
};

struct Callback {
    std::function<void(cudaError_t status)> function;

    // A host function is skipped after a kernel has failed.
    static Callback of(cudaHostFn_t hostFunction, void* data) {
        return {[=](cudaError_t status) {
            if (status == cudaSuccess) hostFunction(data);
        }};
    }
};

// cudaMallocAsync's memory exists only from its place in the stream, and until its Release.
struct Allocate {
    void* address;
};

struct Release {
    void* address;
};

struct RecordEvent {
    std::shared_ptr<Event> event;
};

struct WaitForEvent {
    std::shared_ptr<Event> event;
};

using Work =
    std::variant<Grid, Copy, Fill, Routine, Callback, Allocate, Release, RecordEvent, WaitForEvent>;

// The API call that a program made.
struct Caller {
    const char* function;
    Site site;
};

// The API functions throw this, and `serve` turns it into their return value.
template <typename Error>
struct RefusalWith {
    Error error;
    Text cause;
    Text fix;
    bool isOldNews = false;  // a sticky error that an earlier call has returned
};
using Refusal = RefusalWith<cudaError_t>;

// A call or launch that returned an error.
struct Failure {
    Caller caller;
    Refusal refusal;
    const Kernel* kernel = nullptr;  // set for a launch
};

struct Estimate;

struct Operation {
    Work work;
    Caller caller;
    Site graphLaunch = nullptr;  // for a graph's node, whose caller is the call that made the node

    // WorkOrder sets these.
    Stream::Identity stream{};
    Serial serial = 0;
    Clock clock{};
    bool isFinished = false;  // as far as the host knows

    std::shared_ptr<const Estimate> estimate{};  // of a launch that has ended, if times are wanted
    double start = 0;                            // on the GpuTimeline; its clock has the end

    bool isIn(const Clock& other) const { return other.serials.at(stream.id) >= serial; }
    bool comesAfter(const Operation& other) const { return other.isFinished || other.isIn(clock); }
};

// Pieces of work, each with the pieces that it must follow.
struct Graph {
    using Numbers = std::set<size_t>;  // indices into `nodes`

    struct Node {
        Caller caller;
        Numbers after;
        std::optional<Work> work{};  // an empty node has neither this nor a child
        std::shared_ptr<const Graph> child{};
        cudaGraphNode_t handle = nullptr;

        // Null if it has another kind of work, or none.
        template <typename Kind>
        const Kind* as() const {
            return work ? std::get_if<Kind>(&*work) : nullptr;
        }
    };

    std::vector<Node> nodes;
};

}  // namespace primer::emulator
