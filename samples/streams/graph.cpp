// Variant 5: a graph. The driver checks and prepares each launch once, and not on every run.
#include "graph.hpp"

#include <memory>

#include "primer/check.hpp"

namespace streams {

std::function<void()> recordGraph(cudaStream_t stream, const std::function<void()>& enqueue) {
    // During capture, a launch only adds a node to the graph. Its arguments are stored by value.
    cudaGraph_t graph = nullptr;
    PRIMER_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    enqueue();
    PRIMER_CHECK(cudaStreamEndCapture(stream, &graph));

    // A graph is a description. To run it, we need an executable graph.
    cudaGraphExec_t executable = nullptr;
#if CUDART_VERSION >= 12000
    PRIMER_CHECK(cudaGraphInstantiate(&executable, graph, 0));
#else
    PRIMER_CHECK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
#endif
    const std::shared_ptr<CUgraphExec_st> owner(executable, cudaGraphExecDestroy);
    PRIMER_CHECK(cudaGraphDestroy(graph));
    return [owner, stream] { PRIMER_CHECK(cudaGraphLaunch(owner.get(), stream)); };
}

}  // namespace streams
