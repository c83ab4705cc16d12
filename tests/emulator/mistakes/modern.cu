// Mistakes with tensor cores, asynchronous copies, groups, textures and graphs.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cassert>
#include <cstdint>
#include <cuda/atomic>
#include <string>

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// clang-format off
__global__ void loadTile(const half* in, int stride, int offsetPerLane) {
    FragmentA a;
    wmma::load_matrix_sync(a, in + threadIdx.x * offsetPerLane, stride);  // stride misaligned-access, perLane divergent-warp-instruction, halfWarp divergent-warp-instruction, pastEnd out-of-bounds-global-read
    assert(__half2float(a.x[0]) == 0);
}

__global__ void storeSameTile(float* out) {
    Sums sums;
    wmma::fill_fragment(sums, threadIdx.x < 32 ? 0.0F : 1.0F);
    wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);  // sameTile race-on-global-memory
}

__global__ void copyAndRead(int* values, int groupsLeft, int neighbour, bool commits = true) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &values[threadIdx.x], sizeof(int));  // noBarrier race-on-shared-memory
    if (commits) __pipeline_commit();
    __pipeline_wait_prior(groupsLeft);
    values[threadIdx.x] = tile[threadIdx.x ^ neighbour];  // wrongGroup asynchronous-copy-not-waited-for, noCommit asynchronous-copy-not-waited-for
}

__global__ void loadMatrix(int* out, int rowStride, int source) {
    __shared__ __align__(16) half tile[256];
    for (int i = threadIdx.x; i < 128; i += 32) tile[i] = 1;
    __syncthreads();
    const half* row = &tile[threadIdx.x % 8 * rowStride];
    const uint32_t address = source == 0 ? __cvta_generic_to_shared(row) : source == 1 ? reinterpret_cast<uintptr_t>(row) : 0xfff00000;
    asm("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(out[threadIdx.x]) : "r"(address));  // oddRows misaligned-access, castAddress not-a-shared-address, notShared not-a-shared-address, unsetRows read-of-uninitialised-shared-memory
}

__global__ void exchange(int* values, bool syncs, unsigned blocksThatStay) {
    const cg::grid_group grid = cg::this_grid();
    if (blockIdx.x >= blocksThatStay) return;
    values[grid.thread_rank()] = 1;  // noGridSync race-on-global-memory
    if (syncs) grid.sync();  // ordinaryLaunch grid-barrier-in-an-ordinary-launch, earlyReturn divergent-grid-barrier
    values[64 + grid.thread_rank()] = values[63 - grid.thread_rank()];
}

__global__ void keepAcrossGrid(int* values, unsigned writers) {
    __shared__ int kept[32];
    if (threadIdx.x < writers) kept[threadIdx.x] = 0x100000a7;
    cg::this_grid().sync();
    values[cg::this_grid().thread_rank()] = kept[31 - threadIdx.x] & 256;  // unsetAfterGridSync read-of-uninitialised-shared-memory
}

__global__ void sumOverTile(int* values) {
    const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
    values[threadIdx.x] += tile.shfl_down(1, 16);  // shortTile shuffle-from-an-absent-lane
}

__global__ void countInBlockScope(int* total) {
    cuda::atomic_ref<int, cuda::thread_scope_block>(*total) += 1;  // narrowScope race-on-global-memory
}

__global__ void addHalves(half* total) {
    *total += half(1);  // halfRace race-on-global-memory
}

__global__ void useNewObject(int* out) {
    int* own = new int[2]{1, 2};
    delete[] own;
    *out = own[0];  // afterDelete use-after-free
}

__global__ void readTexture(cudaTextureObject_t texture, int* out, bool samples) {
    *out = samples ? tex1D<int>(texture, 0.5F) : tex1Dfetch<int>(texture, 0);  // noTexture invalid-texture, sampledLinear wrong-kind-of-texture, freedTexture use-after-free
}

__global__ void writeSurface(cudaSurfaceObject_t surface, int step) {
    surf2Dwrite(1, surface, threadIdx.x * step, 0);  // xInElements misaligned-access, pastSurface out-of-bounds-surface-access
}

__global__ void set(int* value, int to) {
    *value = to;  // unorderedNodes missing-wait-between-streams
}

void launchExchange(int* values, bool syncs, unsigned blocksThatStay) {
    void* arguments[] = {&values, &syncs, &blocksThatStay};
    cudaLaunchCooperativeKernel(exchange, 2, 32, arguments);
}

cudaTextureObject_t textureOn(int* values) {
    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {values, cudaCreateChannelDesc<int>(), 64};
    const cudaTextureDesc sampling{};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    return texture;
}

cudaSurfaceObject_t newSurface() {
    cudaResourceDesc resource{};
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaMallocArray(&resource.res.array.array, &format, 8, 8, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &resource);
    return surface;
}

int runGraph(const std::string& mistake, int* values) {
    cudaStream_t first, second;
    cudaEvent_t event;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&event);
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
    set<<<1, 1, 0, mistake == "notCaptured" ? nullptr : first>>>(values, 1);  // notCaptured launch-refused
    set<<<1, 1, 0, second>>>(values + (mistake == "unorderedNodes" ? 0 : 1), 2);
    cudaEventRecord(event, second);
    if (mistake != "notJoined") cudaStreamWaitEvent(first, event);
    cudaStreamEndCapture(first, &graph);  // notJoined cuda-error
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, first);
    if (mistake != "graphNotAwaited") cudaStreamSynchronize(first);
    return values[0] + values[1] == 3 ? 0 : 2;  // graphNotAwaited missing-wait-on-the-host
}

int main(int /*argc*/, char** argv) {
    const std::string mistake = argv[1];
    int *values, *other;
    cudaMallocManaged(&values, 1024);
    cudaMalloc(&other, 64);
    cudaMemset(values, 0, 1024);
    cudaMemset(other, 0, 64);
    auto* halves = reinterpret_cast<half*>(values);

    loadTile<<<1, 32>>>(halves, 16, 0);
    copyAndRead<<<1, 64>>>(values, 0, 0);
    loadMatrix<<<1, 32>>>(values, 8, 0);
    launchExchange(values, true, 2);
    unsigned writers = mistake == "unsetAfterGridSync" ? 31 : 32;
    void* arguments[] = {&values, &writers};
    cudaLaunchCooperativeKernel(keepAcrossGrid, 2, 32, arguments);
    sumOverTile<<<1, 32>>>(values);
    if (mistake == "stride") loadTile<<<1, 32>>>(halves, 20, 0);
    if (mistake == "perLane") loadTile<<<1, 32>>>(halves, 16, 8);
    if (mistake == "halfWarp") loadTile<<<1, 16>>>(halves, 16, 0);
    if (mistake == "pastEnd") loadTile<<<1, 32>>>(halves, 64, 0);
    if (mistake == "sameTile") storeSameTile<<<1, 64>>>(reinterpret_cast<float*>(values));
    if (mistake == "wrongGroup") copyAndRead<<<1, 64>>>(values, 1, 0);
    if (mistake == "noCommit") copyAndRead<<<1, 64>>>(values, 0, 0, false);
    if (mistake == "noBarrier") copyAndRead<<<1, 64>>>(values, 0, 32);
    if (mistake == "oddRows") loadMatrix<<<1, 32>>>(values, 12, 0);
    if (mistake == "castAddress") loadMatrix<<<1, 32>>>(values, 8, 1);
    if (mistake == "notShared") loadMatrix<<<1, 32>>>(values, 8, 2);
    if (mistake == "unsetRows") loadMatrix<<<1, 32>>>(values, 32, 0);
    if (mistake == "noGridSync") launchExchange(values, false, 2);
    if (mistake == "earlyReturn") launchExchange(values, true, 1);
    if (mistake == "ordinaryLaunch") exchange<<<2, 32>>>(values, true, 2);
    if (mistake == "shortTile") sumOverTile<<<1, 24>>>(values);
    if (mistake == "narrowScope") countInBlockScope<<<2, 1>>>(values);
    if (mistake == "halfRace") addHalves<<<1, 2>>>(halves);
    if (mistake == "afterDelete") useNewObject<<<1, 1>>>(values);
    if (mistake == "noTexture") readTexture<<<1, 1>>>(0, values, false);
    if (mistake == "sampledLinear") readTexture<<<1, 1>>>(textureOn(other), values, true);
    if (mistake == "xInElements") writeSurface<<<1, 8>>>(newSurface(), 1);
    if (mistake == "pastSurface") writeSurface<<<1, 9>>>(newSurface(), 4);
    const cudaTextureObject_t texture = textureOn(other);
    cudaFree(other);
    if (mistake == "freedTexture") readTexture<<<1, 1>>>(texture, values, false);
    cudaDeviceSynchronize();
    return runGraph(mistake, values);
}
// clang-format on

// sameTile says its own tile
// wrongGroup says has not waited for its group
// noCommit says has not even committed it
// noGridSync says grid.sync()
