// A graph: pieces of work, each with the pieces that it must follow.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "emulator/graph_api.h"
#include "model/operation.hpp"

namespace primer::emulator {

struct Graph {
    using Numbers = std::set<size_t>;  // indices into `nodes`

    struct Node {
        Caller caller;
        Numbers after;
        std::optional<Work> work{};  // an empty node has neither this nor a child
        std::shared_ptr<const Graph> child{};
        cudaGraphNode_t handle = nullptr;

        cudaGraphNodeType type() const;
    };

    // Adds the other graph's work, with no child graphs, and with every node behind those that it
    // follows. Its roots follow `after`. False if its nodes form a cycle.
    bool appendInRunningOrder(const Graph& other, const Numbers& after = {});

    std::vector<Node> nodes;
};

}  // namespace primer::emulator
