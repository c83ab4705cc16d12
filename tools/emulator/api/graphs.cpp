// Building a graph node by node, and asking what it holds.
#include "api/graphs.hpp"

#include "api/launches.hpp"
#include "api/transfers.hpp"

using namespace primer::emulator;

namespace {

struct NodePlace {
    cudaGraph_t graph;
    size_t number;
};

Handles<cudaGraphNode_t, NodePlace> liveNodes{"node", "a call such as cudaGraphAddKernelNode"};

Graph::Node& nodeAt(cudaGraphNode_t handle) {
    const NodePlace& place = liveNodes.at(handle);
    return liveGraphs.at(place.graph).nodes[place.number];
}

size_t numberIn(cudaGraph_t graph, cudaGraphNode_t node) {
    const NodePlace& place = liveNodes.at(node);
    require(place.graph == graph, "A dependency is a node of another graph.",
            "connect only nodes of one graph. A clone has nodes of its own.");
    return place.number;
}

void addOnce(Graph::Numbers& after, size_t number) {
    require(after.insert(number).second, "A dependency is given twice.", "list each only once.");
}

// `describe` gives the new node its work, or its child.
cudaError_t addNode(PRIMER_NEW_NODE, const std::function<void(Call&, Graph::Node&)>& describe,
                    Caller caller = PRIMER_CALLER) {
    const auto add = [&](Call& call) {
        Graph::Node made{call.caller, {}};
        describe(call, made);
        std::vector<Graph::Node>& nodes = liveGraphs.at(graph).nodes;
        requirePointer(node);
        if (count > 0) requirePointer(after);
        for (size_t i = 0; i < count; ++i) addOnce(made.after, numberIn(graph, after[i]));
        made.handle = liveNodes.add({graph, nodes.size()});
        call.store(node, made.handle);
        if (made.work) notify(&Observer::nodeAdded, *made.work);
        nodes.push_back(made);
    };
    return serve(add, caller);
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
    for (const Graph::Node& node : liveGraphs.at(graph).nodes) {
        if ((onlyRoots && !node.after.empty()) || (list != nullptr && found == *count)) continue;
        if (list != nullptr) call.store(&list[found], node.handle);
        ++found;
    }
    for (size_t i = found; list != nullptr && i < *count; ++i) call.store(&list[i], nullptr);
    call.store(count, found);
}

}  // namespace

cudaGraph_t primer::emulator::adoptGraph(Graph graph) {
    cudaGraph_t handle = liveGraphs.add(std::move(graph));
    size_t number = 0;
    for (Graph::Node& node : liveGraphs.at(handle).nodes)
        node.handle = liveNodes.add({handle, number++});
    return handle;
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
    return serve([&](Call& call) { call.store(clone, adoptGraph(liveGraphs.at(graph))); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return serve([&](Call&) {
        for (const Graph::Node& node : liveGraphs.at(graph).nodes) liveNodes.remove(node.handle);
        liveGraphs.remove(graph);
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
            requirePointer(from);
            requirePointer(to);
            require(from[i] != to[i], "A node cannot depend on itself.", "check the two lists.");
            addOnce(liveGraphs.at(graph).nodes[numberIn(graph, to[i])].after,
                    numberIn(graph, from[i]));
        }
    });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
    return serve([&](Call& call) { setKernel(call, nodeAt(node), parameters); });
}

cudaError_t cudaGraphAddEmptyNode(PRIMER_NEW_NODE) {
    return addNode(node, graph, after, count, [](Call&, Graph::Node&) {});
}

cudaError_t cudaGraphAddKernelNode(PRIMER_NEW_NODE, const cudaKernelNodeParams* parameters) {
    return addNode(node, graph, after, count,
                   [&](Call& call, Graph::Node& made) { made.work = gridOf(call, parameters); });
}

cudaError_t cudaGraphAddMemcpyNode(PRIMER_NEW_NODE, const cudaMemcpy3DParms* parameters) {
    return addNode(node, graph, after, count, [&](Call& call, Graph::Node& made) {
        made.work = copyDescribedBy(parameters);
        requireLegal(call, std::get<Copy>(*made.work), parameters->kind);
    });
}

cudaError_t cudaGraphAddMemcpyNode1D(PRIMER_NEW_NODE, void* to, const void* from, size_t bytes,
                                     cudaMemcpyKind kind) {
    return addNode(node, graph, after, count, [&](Call& call, Graph::Node& made) {
        requireLegal(call, copyOfBytes(to, from, bytes), kind);
        made.work = copyOfBytes(to, from, bytes);
    });
}

cudaError_t cudaGraphAddMemsetNode(PRIMER_NEW_NODE, const cudaMemsetParams* parameters) {
    return addNode(node, graph, after, count, [&](Call& call, Graph::Node& made) {
        requirePointer(parameters);
        const auto [to, pitch, value, bytes, width, height] = *parameters;
        require(
            (bytes == 1 || bytes == 2 || bytes == 4) && width > 0 && height > 0,
            "The element's size, the width or the height is wrong.",
            "give elements of 1, 2 or 4 bytes, the width in elements, and a height of at least 1.");
        const Fill fill{rowsAt(to, pitch), {width * bytes, height}, static_cast<int>(value), bytes};
        requireLegal(call, fill);
        made.work = fill;
    });
}

cudaError_t cudaGraphAddHostNode(PRIMER_NEW_NODE, const cudaHostNodeParams* parameters) {
    return addNode(node, graph, after, count, [&](Call&, Graph::Node& made) {
        requirePointer(parameters);
        requirePointer(reinterpret_cast<const void*>(parameters->fn));
        made.work = Callback::of(parameters->fn, parameters->userData);
    });
}

cudaError_t cudaGraphAddChildGraphNode(PRIMER_NEW_NODE, cudaGraph_t child) {
    return addNode(node, graph, after, count, [&](Call&, Graph::Node& made) {
        made.child = std::make_shared<const Graph>(liveGraphs.at(child));
    });
}

cudaError_t cudaGraphAddEventRecordNode(PRIMER_NEW_NODE, cudaEvent_t event) {
    return addNode(node, graph, after, count, [&](Call&, Graph::Node& made) {
        made.work = RecordEvent{liveEvents.at(event)};
    });
}

cudaError_t cudaGraphAddEventWaitNode(PRIMER_NEW_NODE, cudaEvent_t event) {
    return addNode(node, graph, after, count, [&](Call&, Graph::Node& made) {
        made.work = WaitForEvent{liveEvents.at(event)};
    });
}
