// The corner cases of shuffles and bit intrinsics, and the API's error codes.
#include <cstdio>

__global__ void lanes(unsigned* out) {
    const unsigned lane = threadIdx.x, all = 0xffffffffu, bits = 0x9e3779b9u * (lane + 1);
    unsigned* mine = out + lane;
    mine[0 * 32] = __shfl_up_sync(all, bits, 3, 8) + __shfl_down_sync(all, bits, 5, 16);
    mine[1 * 32] = __shfl_xor_sync(all, bits, 12, 8) + __shfl_sync(all, bits, -3, 4);
    mine[2 * 32] = unsigned(__shfl_xor_sync(all, lane * 1.5, 1)) + __match_any_sync(all, lane % 3);
    mine[3 * 32] = __any_sync(all, lane == 9) + 2 * __all_sync(all, lane < 31) +
                   4 * __syncthreads_and(lane < 32);
    mine[4 * 32] =
        __brev(bits) + __clz(bits >> lane) + __ffs(bits << lane) + __byte_perm(bits, ~bits, 0x1746);
    mine[5 * 32] = __umulhi(bits, bits) + __mul24(bits, 77) + __funnelshift_l(bits, lane, lane) +
                   __sad(bits, 5, 1);
    mine[6 * 32] =
        __float2int_rn(lane * 0.5f) + __float2uint_rz(lane - 9.5f) + __float2int_rd(lane * 1e9f);
    mine[7 * 32] = 0;
    if (lane % 3 == 0) mine[7 * 32] = __activemask();
}

void show(const char* what, cudaError_t error) {
    printf("%s: %s (%s)\n", what, cudaGetErrorName(error), cudaGetErrorString(error));
}

int main() {
    unsigned host[8 * 32], *device;
    cudaMalloc(&device, sizeof(host));
    lanes<<<1, 32>>>(device);
    cudaMemcpy(host, device, sizeof(host), cudaMemcpyDeviceToHost);
    for (int row = 0; row < 8; ++row) {
        unsigned hash = 0;
        for (int lane = 0; lane < 32; ++lane) hash = hash * 31 + host[row * 32 + lane];
        printf("row %d: %08x\n", row, hash);
    }

    size_t stackBytes = 0;
    int overlapsKernels = 0;
    cudaDeviceSetLimit(cudaLimitStackSize, 5000);
    cudaDeviceGetLimit(&stackBytes, cudaLimitStackSize);
    cudaDeviceGetAttribute(&overlapsKernels, cudaDevAttrConcurrentKernels, 0);
    printf("stack: %zu, concurrent kernels: %d\n", stackBytes, overlapsKernels);

    void* huge;
    show("huge", cudaMalloc(&huge, size_t(1) << 50));
    show("peek", cudaPeekAtLastError());
    show("long copy", cudaMemcpy(device, host, 1 << 30, cudaMemcpyHostToDevice));
    show("free inside", cudaFree(device + 1));
    show("device", cudaSetDevice(99));
    lanes<<<dim3(1, 65536), 32>>>(device);
    show("tall grid", cudaGetLastError());
    lanes<<<1, 32, 50000>>>(device);
    show("shared", cudaGetLastError());
    show("afterwards", cudaDeviceSynchronize());
}
