// The program's graphs. These functions throw a Refusal.
#pragma once

#include "api/call.hpp"
#include "model/graph.hpp"

namespace primer::emulator {

inline Handles<cudaGraph_t, Graph> liveGraphs{"graph", "cudaGraphCreate or cudaStreamEndCapture"};

// Gives it a handle, and each of its nodes too.
cudaGraph_t adoptGraph(Graph graph);

// `node` must be a kernel's.
void setKernel(Call& call, Graph::Node& node, const cudaKernelNodeParams* parameters);

}  // namespace primer::emulator
