// Building a graph node by node, and launching it.
#include <algorithm>

#include "api/capture.hpp"
#include "api/launches.hpp"
#include "api/transfers.hpp"

using namespace primer::emulator;

namespace {

struct NodePlace {
    cudaGraph_t graph;
    size_t number;
};

Handles<cudaGraph_t, Graph> liveGraphs{"graph", "cudaGraphCreate or cudaStreamEndCapture"};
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

cudaGraphNodeType typeOf(const Graph::Node& node) {
    if (!node.work) return node.child ? cudaGraphNodeTypeGraph : cudaGraphNodeTypeEmpty;
    return node.as<Copy>()           ? cudaGraphNodeTypeMemcpy
           : node.as<Fill>()         ? cudaGraphNodeTypeMemset
           : node.as<Callback>()     ? cudaGraphNodeTypeHost
           : node.as<WaitForEvent>() ? cudaGraphNodeTypeWaitEvent
           : node.as<RecordEvent>()  ? cudaGraphNodeTypeEventRecord
                                     : cudaGraphNodeTypeKernel;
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

void setKernel(Call& call, Graph::Node& node, const cudaKernelNodeParams* parameters) {
    require(typeOf(node) == cudaGraphNodeTypeKernel, "The node is not a kernel's.",
            "pass the node that cudaGraphAddKernelNode gave.");
    node.work = gridOf(call, parameters);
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

// Adds the graph's nodes, each behind those that it follows, and a child's nodes in front of it.
// Its roots follow `after`. Each pass takes the oldest first, so captured work keeps its order.
void appendSorted(std::vector<Graph::Node>& nodes, const Graph& graph,
                  const Graph::Numbers& after = {}) {
    std::map<size_t, size_t> newNumbers;
    const auto isPlaced = [&](size_t number) { return newNumbers.count(number) > 0; };
    while (newNumbers.size() < graph.nodes.size()) {
        const size_t sizeBefore = nodes.size();
        for (size_t number = 0; number < graph.nodes.size(); ++number) {
            const Graph::Numbers& earlier = graph.nodes[number].after;
            if (isPlaced(number) || !std::all_of(earlier.begin(), earlier.end(), isPlaced))
                continue;
            Graph::Node node = graph.nodes[number];
            node.after = earlier.empty() ? after : Graph::Numbers();
            for (const size_t each : earlier) node.after.insert(newNumbers[each]);
            const size_t firstOfChild = nodes.size();
            if (node.child) appendSorted(nodes, *std::exchange(node.child, nullptr), node.after);
            for (size_t each = firstOfChild; each < nodes.size(); ++each) node.after.insert(each);
            newNumbers[number] = nodes.size();
            nodes.push_back(node);
        }
        require(nodes.size() > sizeBefore, "The graph's dependencies form a cycle.",
                "remove the dependency that leads back to an earlier node.");
    }
}

// A graph's branches run in streams of their own, so the checker knows that nothing orders them.
class Executable {
public:
    Executable(cudaGraph_t source, const Call& call) {
        appendSorted(graph.nodes, liveGraphs.at(source));
        std::vector<size_t> ends;  // each branch's last node so far
        for (const Graph::Node& node : graph.nodes) {
            size_t branch = ends.size();
            for (const size_t each : node.after) {
                if (ends[branchOf_[each]] == each) branch = std::min(branch, branchOf_[each]);
            }
            ends.resize(std::max(ends.size(), branch + 1));
            ends[branch] = branchOf_.size();
            branchOf_.push_back(branch);
        }
        while (sideStreams_.size() + 1 < ends.size()) {
            sideStreams_.push_back(machine().order.newStream(Stream::Kind::NonBlocking,
                                                             call.device.number, call.caller.site));
            sideStreams_.back().identity.isBranchOfGraph = true;
        }
    }

    void launch(const Call& call, Stream& stream) {
        WorkOrder& order = machine().order;
        const Clock start = order.follow(stream, lastEnd_);
        for (Stream& branch : sideStreams_) order.follow(branch, start);
        std::vector<Clock> ends;
        for (const Graph::Node& node : graph.nodes) {
            const size_t number = branchOf_[ends.size()];
            Stream& branch = number == 0 ? stream : sideStreams_[number - 1];
            for (const size_t earlier : node.after) order.follow(branch, ends[earlier]);
            if (const auto& work = node.work)
                Call::start(branch, {*work, node.caller, call.caller.site});
            ends.push_back(branch.clock);
        }
        for (const Stream& branch : sideStreams_) order.follow(stream, branch.clock);
        lastEnd_ = stream.clock;
    }

    Graph graph;

private:
    std::vector<size_t> branchOf_;  // by node; branch 0 runs in the launch's own stream
    std::vector<Stream> sideStreams_;
    Clock lastEnd_;  // launches of one graph never overlap
};

Handles<cudaGraphExec_t, Executable> liveExecutables{"executable graph", "cudaGraphInstantiate"};

cudaGraphExecUpdateResultInfo compare(const Graph& old, const Graph& updated) {
    if (old.nodes.size() != updated.nodes.size())
        return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
    for (size_t i = 0; i < old.nodes.size(); ++i) {
        const Graph::Node& node = updated.nodes[i];
        if (node.after != old.nodes[i].after)
            return {cudaGraphExecUpdateErrorTopologyChanged, node.handle, nullptr};
        if (typeOf(node) != typeOf(old.nodes[i]))
            return {cudaGraphExecUpdateErrorNodeTypeChanged, node.handle, nullptr};
    }
    return {};
}

}  // namespace

cudaGraph_t primer::emulator::adoptGraph(Graph graph) {
    cudaGraph_t handle = liveGraphs.add(std::move(graph));
    size_t number = 0;
    for (Graph::Node& node : liveGraphs.at(handle).nodes)
        node.handle = liveNodes.add({handle, number++});
    return handle;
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
    return serve([&](Call& call) { call.store(type, typeOf(nodeAt(node))); });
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

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
    return serve([&](Call& call) { call.store(executable, liveExecutables.add({graph, call})); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
    return serve([&](Call& call) { call.store(executable, liveExecutables.add({graph, call})); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    return serve([&](Call& call) {
        liveExecutables.at(executable);
        call.stream(stream);
    });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    const void* frame = __builtin_frame_address(0);
    return serve([&](Call& call) {
        Executable& ready = liveExecutables.at(executable);
        requireNotCaptured(call.stream(stream));
        // A graph keeps addresses, and their memory may have been freed since.
        for (const Graph::Node& node : ready.graph.nodes) {
            if (const Copy* copy = node.as<Copy>()) requireLegal(call, *copy, cudaMemcpyDefault);
            if (const Fill* fill = node.as<Fill>()) requireLegal(call, *fill);
        }
        notify(&Observer::graphLaunched, ready.graph, call.caller.site, frame);
        ready.launch(call, call.stream(stream));
    });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
    return serve([&](Call& call) {
        std::vector<Graph::Node>& nodes = liveExecutables.at(executable).graph.nodes;
        const auto found = std::find_if(nodes.begin(), nodes.end(), [&](const Graph::Node& each) {
            return each.handle == node;
        });
        require(node != nullptr && found != nodes.end(),
                "The node was not in the graph when that was instantiated.",
                "pass a node of the same graph.");
        setKernel(call, *found, parameters);
    });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
    return serve([&](Call& call) {
        Graph& old = liveExecutables.at(executable).graph;
        Graph updated;
        appendSorted(updated.nodes, liveGraphs.at(graph));
        call.store(info, compare(old, updated));
        require(info->result == cudaGraphExecUpdateSuccess,
                "The new graph has other nodes or dependencies than the old one.",
                "instantiate the new graph instead.", cudaErrorGraphExecUpdateFailure);
        for (size_t i = 0; i < old.nodes.size(); ++i) updated.nodes[i].handle = old.nodes[i].handle;
        old = updated;
    });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    return serve([&](Call&) { liveExecutables.remove(executable); });
}
