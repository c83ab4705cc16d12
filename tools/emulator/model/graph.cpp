#include "model/graph.hpp"

namespace primer::emulator {
namespace {

// Returns the number of a node that ends when the whole child has.
size_t appendChild(Graph& graph, const Graph::Node& parent, const Graph& child) {
    const size_t first = graph.nodes.size();
    for (Graph::Node node : child.nodes) {
        Graph::Numbers after = node.after.empty() ? parent.after : Graph::Numbers();
        for (const size_t earlier : node.after) after.insert(first + earlier);
        node.after = after;
        graph.nodes.push_back(node);
    }
    Graph::Node end{parent.caller, parent.after};
    for (const size_t leaf : child.leaves()) end.after.insert(first + leaf);
    graph.nodes.push_back(end);
    return graph.nodes.size() - 1;
}

}  // namespace

cudaGraphNodeType Graph::Node::type() const {
    if (!work) return child ? cudaGraphNodeTypeGraph : cudaGraphNodeTypeEmpty;
    if (std::holds_alternative<Copy>(*work)) return cudaGraphNodeTypeMemcpy;
    if (std::holds_alternative<Fill>(*work)) return cudaGraphNodeTypeMemset;
    if (std::holds_alternative<Callback>(*work)) return cudaGraphNodeTypeHost;
    if (std::holds_alternative<WaitForEvent>(*work)) return cudaGraphNodeTypeWaitEvent;
    if (std::holds_alternative<RecordEvent>(*work)) return cudaGraphNodeTypeEventRecord;
    return cudaGraphNodeTypeKernel;
}

Graph::Numbers Graph::leaves() const {
    Numbers numbers;
    for (size_t number = 0; number < nodes.size(); ++number) numbers.insert(number);
    for (const Node& node : nodes) {
        for (const size_t earlier : node.after) numbers.erase(earlier);
    }
    return numbers;
}

// Of the nodes that are ready, the oldest goes first. So captured work keeps its order.
std::optional<Graph> Graph::inRunningOrder() const {
    std::vector<Numbers> followers(nodes.size());
    std::vector<size_t> waitsFor(nodes.size());
    Numbers ready;
    for (size_t number = 0; number < nodes.size(); ++number) {
        waitsFor[number] = nodes[number].after.size();
        if (waitsFor[number] == 0) ready.insert(number);
        for (const size_t earlier : nodes[number].after) followers[earlier].insert(number);
    }

    Graph sorted;
    std::vector<size_t> newNumbers(nodes.size());
    for (size_t placed = 0; placed < nodes.size(); ++placed) {
        if (ready.empty()) return std::nullopt;
        const size_t number = ready.extract(ready.begin()).value();
        Node node = nodes[number];
        node.after.clear();
        for (const size_t earlier : nodes[number].after) node.after.insert(newNumbers[earlier]);
        if (!node.child) {
            newNumbers[number] = sorted.nodes.size();
            sorted.nodes.push_back(node);
        } else if (const std::optional<Graph> child = node.child->inRunningOrder()) {
            newNumbers[number] = appendChild(sorted, node, *child);
        } else {
            return std::nullopt;
        }
        for (const size_t follower : followers[number]) {
            if (--waitsFor[follower] == 0) ready.insert(follower);
        }
    }
    return sorted;
}

}  // namespace primer::emulator
