#include "model/graph.hpp"

#include <algorithm>
#include <map>

namespace primer::emulator {

cudaGraphNodeType Graph::Node::type() const {
    if (!work) return child ? cudaGraphNodeTypeGraph : cudaGraphNodeTypeEmpty;
    if (std::holds_alternative<Copy>(*work)) return cudaGraphNodeTypeMemcpy;
    if (std::holds_alternative<Fill>(*work)) return cudaGraphNodeTypeMemset;
    if (std::holds_alternative<Callback>(*work)) return cudaGraphNodeTypeHost;
    if (std::holds_alternative<WaitForEvent>(*work)) return cudaGraphNodeTypeWaitEvent;
    if (std::holds_alternative<RecordEvent>(*work)) return cudaGraphNodeTypeEventRecord;
    return cudaGraphNodeTypeKernel;
}

// Each pass takes the nodes that are ready, oldest first. So captured work keeps its order.
bool Graph::appendInRunningOrder(const Graph& other, const Numbers& after) {
    std::map<size_t, size_t> newNumbers;
    const auto isPlaced = [&](size_t number) { return newNumbers.count(number) > 0; };
    while (newNumbers.size() < other.nodes.size()) {
        const size_t sizeBefore = nodes.size();
        for (size_t number = 0; number < other.nodes.size(); ++number) {
            const Numbers& earlier = other.nodes[number].after;
            if (isPlaced(number) || !std::all_of(earlier.begin(), earlier.end(), isPlaced))
                continue;
            Node node = other.nodes[number];
            node.after = earlier.empty() ? after : Numbers();
            for (const size_t each : earlier) node.after.insert(newNumbers[each]);
            // An empty node stays behind a child's nodes, and ends when all of them have.
            const size_t firstOfChild = nodes.size();
            if (node.child && !appendInRunningOrder(*node.child, node.after)) return false;
            for (size_t each = firstOfChild; each < nodes.size(); ++each) node.after.insert(each);
            node.child.reset();
            newNumbers[number] = nodes.size();
            nodes.push_back(node);
        }
        if (nodes.size() == sizeBefore) return false;
    }
    return true;
}

}  // namespace primer::emulator
