// Graphs from captures and from nodes, the calls that a capture forbids, and other ways to launch.
#include <driver_functions.h>
#include <math_constants.h>
#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <functional>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

struct Step {
    int factor;
    char addend;
};

__global__ void apply(int* values, Step step) {
    values[threadIdx.x] = values[threadIdx.x] * step.factor + step.addend;
}

__global__ void useHeap(int* values) {
    Step* steps = new Step[2]{{2, 1}, {3, 0}};
    values[threadIdx.x] += steps[threadIdx.x % 2].factor + int(CUDART_PI_F);
    delete[] steps;
}

int* values;
int* host;
cudaStream_t first, second;
cudaEvent_t event;

void printValues(void* label) {
    printf("%s: %d %d %d\n", static_cast<char*>(label), host[0], host[1], host[32]);
}

void runAndPrint(cudaGraphExec_t executable, const char* label) {
    cudaGraphLaunch(executable, first);
    cudaMemcpyAsync(host, values, 64 * sizeof(int), cudaMemcpyDeviceToHost, first);
    cudaStreamSynchronize(first);
    printValues(const_cast<char*>(label));
}

cudaGraph_t captureFork(int factor) {
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMemsetAsync(values, 0, 64 * sizeof(int), first);
    apply<<<1, 64, 0, first>>>(values, {1, 5});
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
    apply<<<1, 32, 0, first>>>(values, {factor, 1});
    apply<<<1, 32, 0, second>>>(values + 32, {factor, 2});
    cudaEventRecord(event, second);
    cudaStreamWaitEvent(first, event);
    apply<<<1, 64, 0, first>>>(values, {10, 0});
    cudaGraph_t graph;
    cudaStreamEndCapture(first, &graph);
    return graph;
}

void buildFromNodes(cudaGraph_t child) {
    cudaGraph_t graph, clone;
    cudaGraphNode_t fill, kernel, copy, report, nested, empty;
    cudaGraphCreate(&graph, 0);
    Step step{2, 1};
    void* arguments[] = {&values, &step};
    cudaKernelNodeParams launch{(void*)apply, 1, 64, 0, arguments, nullptr};
    const cudaMemsetParams words{values, 0, 1000, 4, 2, 1};
    const cudaHostNodeParams callback{printValues, const_cast<char*>("host node")};
    cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch);
    cudaGraphAddChildGraphNode(&nested, graph, nullptr, 0, child);
    cudaGraphAddEmptyNode(&empty, graph, &nested, 1);
    cudaGraphAddMemsetNode(&fill, graph, &empty, 1, &words);
    cudaGraphAddDependencies(graph, &fill, &kernel, nullptr, 1);
    cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, host, values, 256, cudaMemcpyDeviceToHost);
    cudaGraphAddHostNode(&report, graph, &copy, 1, &callback);
    cudaGraphExec_t executable;
    SHOW(cudaGraphInstantiate(&executable, graph));
    runAndPrint(executable, "nodes");
    step.factor = 3;
    SHOW(cudaGraphExecKernelNodeSetParams(executable, kernel, &launch));
    runAndPrint(executable, "new arguments");

    size_t roots = 0;
    cudaGraphNodeType type;
    cudaGraphGetRootNodes(graph, nullptr, &roots);
    cudaGraphNodeGetType(nested, &type);
    printf("%d root, of type %d\n", int(roots), type);
    SHOW(cudaGraphClone(&clone, graph));
    SHOW(cudaGraphAddEmptyNode(&empty, clone, &kernel, 1));
    SHOW(cudaGraphAddDependencies(graph, &fill, &kernel, nullptr, 1));
    SHOW(cudaGraphExecKernelNodeSetParams(executable, fill, &launch));
    cudaGraphExecUpdateResultInfo info;
    SHOW(cudaGraphExecUpdate(executable, child, &info));
    printf("result %d\n", info.result);
    launch.blockDim = 2000;
    SHOW(cudaGraphAddKernelNode(&empty, graph, nullptr, 0, &launch));
    SHOW(cudaGraphAddDependencies(graph, &report, &nested, nullptr, 1));
    SHOW(cudaGraphInstantiate(&executable, graph));
    SHOW(cudaGraphLaunch(nullptr, first));
    SHOW(cudaGraphDestroy(nullptr));
}

void duringCapture(const char* name, const std::function<cudaError_t()>& call) {
    printf("%s:", name);
    for (int variant = 0; variant < 3; ++variant) {
        cudaStreamCreateWithFlags(&first, variant == 1 ? cudaStreamNonBlocking : cudaStreamDefault);
        cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
        cudaEventRecord(event, second);
        cudaDeviceSynchronize();
        cudaGetLastError();
        cudaStreamBeginCapture(
            first, variant == 2 ? cudaStreamCaptureModeRelaxed : cudaStreamCaptureModeGlobal);
        apply<<<1, 32, 0, first>>>(nullptr, {1, 0});  // this graph never runs
        const cudaError_t error = call();
        cudaStreamCaptureStatus status;
        cudaStreamIsCapturing(first, &status);
        cudaGraph_t graph;
        printf("  %d %d %d", error, status, cudaStreamEndCapture(first, &graph));
    }
    printf("\n");
}
#define DURING_CAPTURE(...) duringCapture(#__VA_ARGS__, [&] { return __VA_ARGS__; })

cudaError_t launchIn(cudaStream_t stream, int threads = 32) {
    apply<<<1, threads, 0, stream>>>(values, {1, 0});
    return cudaGetLastError();
}

cudaError_t joinSecond() {
    cudaEventRecord(event, first);
    return cudaStreamWaitEvent(second, event);
}

void tryForbiddenCalls(cudaGraphExec_t executable) {
    int pageable[4] = {};
    void* pointer;
    float time;
    cudaGraph_t graph;
    SHOW(cudaEventSynchronize(event));
    SHOW(cudaEventElapsedTime(&time, event, event));
    SHOW(cudaStreamWaitEvent(first, event));
    SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(first, &graph));
    DURING_CAPTURE(cudaStreamSynchronize(first));
    DURING_CAPTURE(cudaStreamQuery(first));
    DURING_CAPTURE(cudaStreamSynchronize(second));
    DURING_CAPTURE(cudaStreamQuery(second));
    DURING_CAPTURE(cudaStreamSynchronize(nullptr));
    DURING_CAPTURE(cudaDeviceSynchronize());
    DURING_CAPTURE(cudaEventSynchronize(event));
    DURING_CAPTURE(cudaEventQuery(event));
    DURING_CAPTURE(cudaEventRecord(event, first), cudaEventSynchronize(event));
    DURING_CAPTURE(cudaEventRecord(event, first), cudaEventElapsedTime(&time, event, event));
    DURING_CAPTURE(cudaEventRecord(event));
    DURING_CAPTURE(cudaStreamWaitEvent(first, event));
    DURING_CAPTURE(cudaEventRecord(event, first), cudaStreamWaitEvent(nullptr, event));
    DURING_CAPTURE(cudaMalloc(&pointer, 4));
    DURING_CAPTURE(cudaMallocHost(&pointer, 4));
    DURING_CAPTURE(cudaFree(nullptr));
    DURING_CAPTURE(cudaMemcpy(pageable, values, 4, cudaMemcpyDeviceToHost));
    DURING_CAPTURE(cudaMemset(values, 0, 4));
    DURING_CAPTURE(cudaMemcpyAsync(pageable, values, 4, cudaMemcpyDeviceToHost, first));
    DURING_CAPTURE(
        cudaStreamAddCallback(first, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0));
    DURING_CAPTURE(cudaGraphLaunch(executable, first));
    DURING_CAPTURE(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    DURING_CAPTURE(launchIn(nullptr));
    DURING_CAPTURE(launchIn(second));
    DURING_CAPTURE(launchIn(first, 2000));
    DURING_CAPTURE(cudaStreamSynchronize(first), launchIn(first));
    DURING_CAPTURE(joinSecond());
    DURING_CAPTURE(joinSecond(), launchIn(second));
    DURING_CAPTURE(joinSecond(), cudaStreamEndCapture(second, &graph));
}

void tryOtherLaunches() {
    cudaMemPool_t pool;
    unsigned long long threshold = 1 << 20;
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
    SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    SHOW(cudaMemPoolDestroy(pool));
    int* scratch;
    cudaMallocFromPoolAsync(&scratch, 256, pool, first);
    cudaMemset2DAsync(scratch, 64, 0, 64, 4, first);
    const cudaLaunchConfig_t config{1, 64, 0, first, nullptr, 0};
    SHOW(cudaLaunchKernelEx(&config, apply, scratch, Step{1, 7}));
    SHOW(cudaLaunchKernel(nullptr, 1, 1, nullptr, 0, first));
    void* arguments[] = {&scratch};
    SHOW(cudaLaunchKernel(useHeap, 1, 64, arguments, 0, first));
    cudaMemcpyAsync(host, scratch, 256, cudaMemcpyDeviceToHost, first);
    cudaFreeAsync(scratch, first);
    cudaStreamSynchronize(first);
    printValues(const_cast<char*>("from the pool"));
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, apply);
    printf("%d %d\n", attributes.maxThreadsPerBlock, attributes.maxDynamicSharedSizeBytes);
}

int main() {
    printf("NVTX: %d", nvtxRangePushA("all"));
    printf(" %d\n", nvtxRangePop());
    cudaMalloc(&values, 64 * sizeof(int));
    cudaMallocHost(&host, 64 * sizeof(int));
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&event);

    const cudaGraph_t graph = captureFork(2);
    size_t count = 0;
    cudaGraphGetNodes(graph, nullptr, &count);
    printf("%d nodes\n", int(count));
    cudaGraphExec_t executable;
    SHOW(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    cudaGraphLaunch(executable, second);  // launches of one graph wait for each other
    runAndPrint(executable, "fork and join");
    cudaGraphExecUpdateResultInfo info;
    SHOW(cudaGraphExecUpdate(executable, captureFork(3), &info));
    runAndPrint(executable, "updated");

    buildFromNodes(graph);
    tryOtherLaunches();
    tryForbiddenCalls(executable);
}
