// Executable graphs. A graph's branches run in streams of their own, so the checker knows that
// nothing orders them.
#include <algorithm>

#include "api/capture.hpp"
#include "api/graphs.hpp"
#include "api/transfers.hpp"

using namespace primer::emulator;

namespace {

class Executable {
public:
    Executable(Graph sorted, const Call& call) : graph(std::move(sorted)) {
        std::vector<size_t> ends;  // each branch's last node so far
        for (const Graph::Node& node : graph.nodes) {
            auto end =
                std::find_first_of(ends.begin(), ends.end(), node.after.begin(), node.after.end());
            if (end == ends.end()) end = ends.emplace(end);
            *end = branchOf_.size();
            branchOf_.push_back(end - ends.begin());
        }
        while (sideStreams_.size() + 1 < ends.size()) {
            sideStreams_.push_back(machine().order.newStream(Stream::Kind::NonBlocking,
                                                             call.device.number, call.caller.site));
            sideStreams_.back().identity.isBranchOfGraph = true;
        }
    }

    void launch(const Call& call, Stream& stream) {
        const auto markIn = [&](Stream& branch) {
            auto event = std::make_shared<Event>(Event{branch.identity.device, false});
            Call::start(branch, {RecordEvent{event}, call.caller});
            return event;
        };
        const auto await = [&](Stream& branch, const std::shared_ptr<Event>& event) {
            Call::start(branch, {WaitForEvent{event}, call.caller});
        };

        if (lastEnd_) await(stream, lastEnd_);
        for (Stream& branch : sideStreams_) await(branch, markIn(stream));
        std::vector<std::shared_ptr<Event>> ends;
        for (const Graph::Node& node : graph.nodes) {
            const size_t number = branchOf_[ends.size()];
            Stream& branch = number == 0 ? stream : sideStreams_[number - 1];
            for (const size_t earlier : node.after) {
                if (branchOf_[earlier] != number) await(branch, ends[earlier]);
            }
            if (const auto& work = node.work)
                Call::start(branch, {*work, node.caller, call.caller.site});
            ends.push_back(sideStreams_.empty() ? nullptr : markIn(branch));
        }
        for (Stream& branch : sideStreams_) await(stream, markIn(branch));
        lastEnd_ = markIn(stream);
    }

    Graph graph;

private:
    std::vector<size_t> branchOf_;  // by node; branch 0 runs in the launch's own stream
    std::vector<Stream> sideStreams_;
    std::shared_ptr<Event> lastEnd_;  // launches of one graph never overlap
};

Handles<cudaGraphExec_t, Executable> liveExecutables{"executable graph", "cudaGraphInstantiate"};

Graph sortedGraphAt(cudaGraph_t handle) {
    if (Graph sorted; sorted.appendInRunningOrder(liveGraphs.at(handle))) return sorted;
    throw Refusal{cudaErrorInvalidValue, "The graph's dependencies form a cycle.",
                  "remove the dependency that leads back to an earlier node."};
}

void instantiate(Call& call, cudaGraphExec_t* executable, cudaGraph_t graph) {
    call.store(executable, liveExecutables.add({sortedGraphAt(graph), call}));
}

// A graph keeps addresses, and their memory may have been freed since.
void requireLiveMemory(const Call& call, const Graph& graph) {
    for (const Graph::Node& node : graph.nodes) {
        if (!node.work) continue;
        if (const auto* copy = std::get_if<Copy>(&*node.work))
            requireLegal(call, *copy, cudaMemcpyDefault);
        if (const auto* fill = std::get_if<Fill>(&*node.work)) requireLegal(call, *fill);
    }
}

cudaGraphExecUpdateResultInfo compare(const Graph& old, const Graph& updated) {
    if (old.nodes.size() != updated.nodes.size())
        return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
    for (size_t i = 0; i < old.nodes.size(); ++i) {
        const Graph::Node& node = updated.nodes[i];
        if (node.after != old.nodes[i].after)
            return {cudaGraphExecUpdateErrorTopologyChanged, node.handle, nullptr};
        if (node.type() != old.nodes[i].type())
            return {cudaGraphExecUpdateErrorNodeTypeChanged, node.handle, nullptr};
    }
    return {};
}

}  // namespace

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
    return serve([&](Call& call) { instantiate(call, executable, graph); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
    return serve([&](Call& call) { instantiate(call, executable, graph); });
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
        requireLiveMemory(call, ready.graph);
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
        Graph updated = sortedGraphAt(graph);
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
