// Building a graph node by node, and asking what it holds.
#include "api/graphs.hpp"

#include "api/boxes.hpp"
#include "api/handles.hpp"
#include "api/launches.hpp"
#include "api/transfers.hpp"

using namespace primer::emulator;

namespace {

struct NodePlace {
    cudaGraph_t graph;
    size_t number;
};

auto& graphs() {
    static auto& all =
        *new Handles<cudaGraph_t, Graph>("graph", "cudaGraphCreate or cudaStreamEndCapture");
    return all;
}

auto& nodePlaces() {
    static auto& all =
        *new Handles<cudaGraphNode_t, NodePlace>("node", "a call such as cudaGraphAddKernelNode");
    return all;
}

Graph::Node& nodeAt(cudaGraphNode_t handle) {
    const NodePlace& place = nodePlaces().at(handle);
    return graphAt(place.graph).nodes[place.number];
}

size_t numberIn(cudaGraph_t graph, cudaGraphNode_t node) {
    const NodePlace& place = nodePlaces().at(node);
    require(place.graph == graph, "A dependency is a node of another graph.",
            "connect only nodes of one graph. A clone has nodes of its own.");
    return place.number;
}

void addOnce(Graph::Numbers& after, size_t number) {
    require(after.insert(number).second, "A dependency is given twice.", "list each only once.");
}

struct NewNode {
    cudaGraphNode_t* handle;
    cudaGraph_t graph;
    const cudaGraphNode_t* after;
    size_t count;
};

Graph::Node& addNode(Call& call, const NewNode& request, std::optional<Work> work = std::nullopt) {
    std::vector<Graph::Node>& nodes = graphAt(request.graph).nodes;
    requirePointer(static_cast<const void*>(request.handle));
    if (request.count > 0) requirePointer(static_cast<const void*>(request.after));
    Graph::Node node{call.caller, {}, std::move(work)};
    for (size_t i = 0; i < request.count; ++i)
        addOnce(node.after, numberIn(request.graph, request.after[i]));
    node.handle = nodePlaces().add({request.graph, nodes.size()});
    call.store(request.handle, node.handle);
    if (node.work) notify(&Observer::nodeAdded, *node.work);
    return nodes.emplace_back(node);
}

Grid gridOf(Call& call, const cudaKernelNodeParams* parameters) {
    requirePointer(parameters);
    const cudaKernelNodeParams& p = *parameters;
    return checkedGrid(call, {p.gridDim, p.blockDim, p.sharedMemBytes}, p.func, p.kernelParams);
}

// With no array to fill, it only counts.
void listNodes(Call& call, cudaGraph_t graph, bool onlyRoots, cudaGraphNode_t* list,
               size_t* count) {
    requirePointer(count);
    size_t found = 0;
    for (const Graph::Node& node : graphAt(graph).nodes) {
        if ((onlyRoots && !node.after.empty()) || (list != nullptr && found == *count)) continue;
        if (list != nullptr) call.store(&list[found], node.handle);
        ++found;
    }
    for (size_t i = found; list != nullptr && i < *count; ++i) call.store(&list[i], nullptr);
    call.store(count, found);
}

}  // namespace

cudaGraph_t primer::emulator::adoptGraph(Graph graph) {
    cudaGraph_t handle = graphs().add(std::move(graph));
    size_t number = 0;
    for (Graph::Node& node : graphAt(handle).nodes)
        node.handle = nodePlaces().add({handle, number++});
    return handle;
}

Graph& primer::emulator::graphAt(cudaGraph_t handle) {
    return graphs().at(handle);
}

void primer::emulator::setKernel(Call& call, Graph::Node& node,
                                 const cudaKernelNodeParams* parameters) {
    require(node.type() == cudaGraphNodeTypeKernel, "The node is not a kernel's.",
            "pass the node that cudaGraphAddKernelNode gave.");
    node.work = gridOf(call, parameters);
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
    return serve([&](Call& call) {
        requireKnownFlags(flags == 0);
        call.store(graph, adoptGraph({}));
    });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
    return serve([&](Call& call) { call.store(clone, adoptGraph(graphAt(graph))); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return serve([&](Call&) {
        for (const Graph::Node& node : graphAt(graph).nodes) nodePlaces().remove(node.handle);
        graphs().remove(graph);
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return serve([&](Call& call) { listNodes(call, graph, false, nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return serve([&](Call& call) { listNodes(call, graph, true, nodes, count); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
    return serve([&](Call& call) { call.store(type, nodeAt(node).type()); });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* /*edges*/,
                                     size_t count) {
    return serve([&](Call&) {
        for (size_t i = 0; i < count; ++i) {
            requirePointer(static_cast<const void*>(from));
            requirePointer(static_cast<const void*>(to));
            require(from[i] != to[i], "A node cannot depend on itself.", "check the two lists.");
            addOnce(graphAt(graph).nodes[numberIn(graph, to[i])].after, numberIn(graph, from[i]));
        }
    });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
    return serve([&](Call& call) { setKernel(call, nodeAt(node), parameters); });
}

#define PRIMER_NEW_NODE \
    cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count

cudaError_t cudaGraphAddEmptyNode(PRIMER_NEW_NODE) {
    return serve([&](Call& call) { addNode(call, {node, graph, after, count}); });
}

cudaError_t cudaGraphAddKernelNode(PRIMER_NEW_NODE, const cudaKernelNodeParams* parameters) {
    return serve(
        [&](Call& call) { addNode(call, {node, graph, after, count}, gridOf(call, parameters)); });
}

cudaError_t cudaGraphAddMemcpyNode(PRIMER_NEW_NODE, const cudaMemcpy3DParms* parameters) {
    return serve([&](Call& call) {
        const Copy copy = copyDescribedBy(parameters);
        requireLegal(call, copy, parameters->kind);
        addNode(call, {node, graph, after, count}, copy);
    });
}

cudaError_t cudaGraphAddMemcpyNode1D(PRIMER_NEW_NODE, void* to, const void* from, size_t bytes,
                                     cudaMemcpyKind kind) {
    return serve([&](Call& call) {
        const Copy copy{rowsAt(to), rowsAt(from), {bytes}};
        requireLegal(call, copy, kind);
        addNode(call, {node, graph, after, count}, copy);
    });
}

cudaError_t cudaGraphAddMemsetNode(PRIMER_NEW_NODE, const cudaMemsetParams* parameters) {
    return serve([&](Call& call) {
        requirePointer(parameters);
        const cudaMemsetParams& p = *parameters;
        require(
            (p.elementSize == 1 || p.elementSize == 2 || p.elementSize == 4) && p.width > 0 &&
                p.height > 0,
            "The element's size, the width or the height is wrong.",
            "give elements of 1, 2 or 4 bytes, the width in elements, and a height of at least 1.");
        const Fill fill{rowsAt(p.dst, p.pitch),
                        {p.width * p.elementSize, p.height},
                        static_cast<int>(p.value),
                        p.elementSize};
        requireLegal(call, fill);
        addNode(call, {node, graph, after, count}, fill);
    });
}

cudaError_t cudaGraphAddHostNode(PRIMER_NEW_NODE, const cudaHostNodeParams* parameters) {
    return serve([&](Call& call) {
        requirePointer(parameters);
        requirePointer(reinterpret_cast<const void*>(parameters->fn));
        addNode(call, {node, graph, after, count},
                Callback::of(parameters->fn, parameters->userData));
    });
}

cudaError_t cudaGraphAddChildGraphNode(PRIMER_NEW_NODE, cudaGraph_t child) {
    return serve([&](Call& call) {
        const auto copy = std::make_shared<const Graph>(graphAt(child));
        addNode(call, {node, graph, after, count}).child = copy;
    });
}

cudaError_t cudaGraphAddEventRecordNode(PRIMER_NEW_NODE, cudaEvent_t event) {
    return serve([&](Call& call) {
        addNode(call, {node, graph, after, count}, RecordEvent{Call::event(event)});
    });
}

cudaError_t cudaGraphAddEventWaitNode(PRIMER_NEW_NODE, cudaEvent_t event) {
    return serve([&](Call& call) {
        addNode(call, {node, graph, after, count}, WaitForEvent{Call::event(event)});
    });
}

#undef PRIMER_NEW_NODE
