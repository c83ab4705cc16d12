// Mistakes in host code: with calls, copies, streams and graphs. Each function is right unless the
// program's argument names one of its mistakes.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

// clang-format off
const char* mistake;

bool is(const std::string& name) {
    return name == mistake;
}

int* zeros(size_t count = 64) {
    int* values;
    cudaMalloc(&values, count * sizeof(int));
    cudaMemset(values, 0, count * sizeof(int));
    cudaDeviceSynchronize();
    return values;
}

cudaStream_t newStream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

__constant__ int table[4];

__global__ void fill(int* values) {
    values[threadIdx.x] = table[0] + threadIdx.x;  // overlap missing-wait-between-streams
}

__global__ void copy(const int* from, int* to) {
    to[threadIdx.x] = from[threadIdx.x];
}

__global__ void useSharedMemory(int* out) {
    __shared__ int large[10240];
    large[0] = 1;
    *out = large[0];
}

void failCalls() {
    const int onHost[4] = {1, 2, 3, 4};
    int back[128];
    int* values = zeros();
    cudaMemcpyToSymbol(table, onHost, sizeof(onHost));
    if (is("addressOfSymbol")) cudaMemcpyToSymbol(&table, onHost, sizeof(onHost));  // addressOfSymbol cuda-error
    if (is("symbolByName")) cudaMemcpy(table, onHost, sizeof(onHost), cudaMemcpyHostToDevice);  // symbolByName cuda-error
    fill<<<1, is("tooManyThreads") ? 2000 : 64>>>(values);  // tooManyThreads launch-refused
    useSharedMemory<<<1, 1, is("tooMuchShared") ? 40960 : 4096>>>(values);  // tooMuchShared launch-refused
    cudaMemcpy(back, values, is("tooLong") ? 512 : 256, is("wrongWay") ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);  // tooLong cuda-error, wrongWay cuda-error
    cudaFree(values);
    if (is("freedTwice")) cudaFree(values);  // freedTwice cuda-error
}

int useDeviceMemory() {
    int *values, *pinned;
    int onStack[64];
    cudaMalloc(&values, sizeof(onStack));
    fill<<<1, is("tooFewThreads") ? 32 : 64>>>(values);
    cudaMemcpy(onStack, values, sizeof(onStack), cudaMemcpyDeviceToHost);  // tooFewThreads copy-of-uninitialised-device-memory
    if (is("plainMemcpy")) memcpy(onStack, values, sizeof(onStack));  // plainMemcpy device-pointer-used-on-the-host
    cudaMallocHost(&pinned, 256);
    if (is("plainFree")) free(pinned);  // plainFree wrong-function-to-free-memory
    return is("plainRead") ? values[0] : onStack[63];  // plainRead device-pointer-used-on-the-host
}

int shareWithKernels() {
    int *managed, *mapped, *onDevice;
    cudaMallocManaged(&managed, 64 * sizeof(int));
    int* output;
    cudaMallocManaged(&output, 16 * sizeof(int));
    for (int i = 0; i < 16; ++i) managed[i] = i;
    copy<<<1, 16>>>(managed, output);
    managed[is("changedInput") ? 15 : 16] = 2;  // changedInput missing-wait-on-the-host
    if (is("savedTooSoon")) fwrite(output, sizeof(int), 2, stdout);  // savedTooSoon missing-wait-on-the-host
    cudaDeviceSynchronize();
    if (is("neverWritten")) return managed[20];  // neverWritten read-of-uninitialised-global-memory

    cudaHostAlloc(&mapped, 256, cudaHostAllocMapped);
    cudaHostGetDevicePointer(&onDevice, mapped, 0);
    fill<<<1, 64>>>(onDevice);
    if (!is("zeroCopy")) cudaDeviceSynchronize();
    return mapped[63];  // zeroCopy missing-wait-on-the-host
}

void useTwoStreams() {
    const cudaStream_t first = newStream(), second = newStream();
    int* values = zeros();
    fill<<<1, 32 + is("overlap"), 0, first>>>(values);
    fill<<<1, 32, 0, second>>>(values + 32);

    int* pooled;
    cudaMallocAsync(&pooled, 256, first);
    cudaMemsetAsync(pooled, 0, 256, is("otherStream") ? second : first);  // otherStream missing-wait-between-streams
    cudaDeviceSynchronize();

    int onHost[64];
    fill<<<1, 64, 0, newStream(is("nonBlocking") ? cudaStreamNonBlocking : cudaStreamDefault)>>>(values);
    cudaMemcpy(onHost, values, sizeof(onHost), cudaMemcpyDeviceToHost);  // nonBlocking missing-wait-between-streams
}

int useEvents() {
    const cudaStream_t compute = newStream(), transfer = newStream();
    int *values = zeros(), *pinned;
    cudaMallocHost(&pinned, 256);
    cudaEvent_t computed, copied;
    cudaEventCreate(&computed);
    cudaEventCreate(&copied);
    cudaMemcpyAsync(values, pinned, 256, cudaMemcpyHostToDevice, compute);
    if (is("sourceReused")) pinned[5] = 1;  // sourceReused missing-wait-on-the-host
    cudaEventRecord(computed, compute);
    fill<<<1, 64, 0, compute>>>(values);
    if (!is("recordedEarly")) cudaEventRecord(computed, compute);
    cudaStreamWaitEvent(transfer, computed);
    cudaMemcpyAsync(pinned, values, 256, cudaMemcpyDeviceToHost, transfer);  // recordedEarly missing-wait-between-streams
    cudaEventRecord(copied, transfer);
    if (!is("eventIgnored")) cudaEventSynchronize(copied);
    return pinned[0];  // eventIgnored missing-wait-on-the-host
}

void captureUpload(int* to, const int* from, cudaStream_t stream) {
    cudaMemcpyAsync(to, from, 16, cudaMemcpyHostToDevice, stream);  // freedSource graph-uses-freed-host-memory, deadVector graph-uses-freed-host-memory
}

void captureLocalUpload(int* to, cudaStream_t stream) {
    const int local[4] = {};
    cudaMemcpyAsync(to, local, 16, cudaMemcpyHostToDevice, stream);  // localSource graph-uses-freed-host-memory
}

// The second round's graph may get the addresses that the first one's had.
void useGraphs() {
    const cudaStream_t stream = newStream(cudaStreamNonBlocking);
    int *to = zeros(), *unrelated = zeros();
    for (int round = 0; round < 2; ++round) {
        const int local[4] = {};
        const std::vector<int> kept(4);
        int* heap = static_cast<int*>(calloc(8, sizeof(int)));
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        for (const int* from : {local, kept.data(), static_cast<const int*>(heap + 4)}) captureUpload(to, from, stream);
        if (is("deadVector")) captureUpload(to, std::vector<int>(4).data(), stream);
        if (is("localSource")) captureLocalUpload(to, stream);
        fill<<<1, 1>>>(is("escapes") ? to : unrelated);  // escapes launch-escapes-capture
        cudaStreamEndCapture(stream, &graph);
        cudaGraphInstantiate(&executable, graph);
        if (is("freedSource")) free(heap);
        cudaGraphLaunch(executable, stream);
        cudaStreamSynchronize(stream);
        free(heap);
    }
}

// A reset of one device leaks nothing on another.
void resetOtherDevice() {
    std::vector<int*> rows(100);
    for (int*& row : rows) cudaMalloc(&row, 16);
    cudaSetDevice(1);
    cudaDeviceReset();
    cudaSetDevice(0);
    for (int* row : rows) cudaFree(row);
}

int main(int /*argc*/, char** argv) {
    mistake = argv[1];
    failCalls();
    const int sum = useDeviceMemory() + shareWithKernels();
    useTwoStreams();
    useGraphs();
    resetOtherDevice();
    return sum + useEvents() == 129 ? 0 : 2;
}
// clang-format on

// addressOfSymbol says no & in front
// symbolByName says cudaMemcpyToSymbol
// tooManyThreads says too many threads
// tooMuchShared says 40960 static bytes
// tooLong says source is too small
// wrongWay says direction is wrong
// freedTwice says double free
// tooFewThreads says Round the number of blocks up
// plainFree says cudaFreeHost
// changedInput says cudaDeviceSynchronize
// savedTooSoon says cudaDeviceSynchronize
// zeroCopy says cudaDeviceSynchronize
// overlap says Different streams do not wait
// otherStream says cudaMallocAsync allocates
// nonBlocking says non-blocking stream and the default stream
// sourceReused says cudaStreamSynchronize
// recordedEarly says recorded too early
// eventIgnored says cudaEventSynchronize
// deadVector says was freed at a.cu:
// localSource says a function which has returned
// escapes says not part of the graph
