// Variant 5: the GPU never waits. A whole step is one CUDA graph, whose kernels overlap. They are
// those of fused.cu. The last one, in choose.cu, chooses the token, so the next step can be queued
// before this one has ended.
#include "graph.hpp"

#include <memory>

#include "primer/check.hpp"

namespace gpt2 {

std::function<void()> recordStep(Launch* launch, const Model& model, const State& s,
                                 const Sampling& sampling, int* hostTokens) {
    // The default stream cannot be captured, but the graph can be launched in it.
    Step step{0, true};
    step.startsEarly = canStartEarly();
    PRIMER_CHECK(cudaStreamCreate(&step.stream));
    PRIMER_CHECK(cudaStreamBeginCapture(step.stream, cudaStreamCaptureModeGlobal));
    launch(model, s, step);
    launchChoose(s, model.config.vocabulary, sampling, hostTokens, step);
    cudaGraph_t graph = nullptr;
    PRIMER_CHECK(cudaStreamEndCapture(step.stream, &graph));
    PRIMER_CHECK(cudaStreamDestroy(step.stream));

    cudaGraphExec_t executable = nullptr;
    PRIMER_CHECK(cudaGraphInstantiate(&executable, graph, 0));
    const std::shared_ptr<CUgraphExec_st> owner(executable, cudaGraphExecDestroy);
    PRIMER_CHECK(cudaGraphDestroy(graph));
    return [owner] { PRIMER_CHECK(cudaGraphLaunch(owner.get(), nullptr)); };
}

}  // namespace gpt2
