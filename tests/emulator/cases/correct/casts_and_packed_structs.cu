// Casts to wider types where they are aligned, beside accesses that need no alignment.
#include <cuda_fp16.h>

#include <cstdio>
#include <cstring>

struct __attribute__((packed)) Packed {
    char tag;
    long long whole;
    int parts[2];
};

struct Four {
    float values[4];
};

__global__ void casts(const float* in, Packed* packed, float* out) {
    __shared__ __align__(16) float tile[2][136];
    __shared__ __align__(4) unsigned char letters[128];
    __shared__ __align__(4) __half halves[64];
    const int self = threadIdx.x;
    __align__(16) float own[4];
    *reinterpret_cast<float4*>(&own[0]) = *reinterpret_cast<const float4*>(&in[4 * self]);
    reinterpret_cast<float4&>(tile[0][4 * self]) = *reinterpret_cast<float4*>(own);
    *reinterpret_cast<Four*>(&tile[1][4 * self + 1]) = *reinterpret_cast<Four*>(own);
    *reinterpret_cast<int*>(&letters[4 * self]) = 0x01020304 * self;
    *reinterpret_cast<__half2*>(&halves[2 * self]) = __floats2half2_rn(own[0], own[1]);
    __syncthreads();

    const int next = (self + 1) % 32;
    float4 copied;
    memcpy(&copied, &tile[1][4 * next + 1], sizeof(copied));
    packed[self].whole = next;
    packed[self].parts[self % 2] = letters[4 * next + 1];
    out[self] = copied.w + reinterpret_cast<float2*>(tile[0])[next].y +
                __half2float(halves[2 * next + 1]) +
                static_cast<float>(packed[self].whole + packed[self].parts[self % 2]);
}

int main() {
    float *in = nullptr, *out = nullptr;
    Packed* packed = nullptr;
    cudaMallocManaged(&in, 128 * sizeof(float));
    cudaMallocManaged(&out, 32 * sizeof(float));
    cudaMallocManaged(&packed, 32 * sizeof(Packed));
    for (int i = 0; i < 128; ++i) in[i] = static_cast<float>(i);
    casts<<<1, 32>>>(in, packed, out);
    std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int i = 0; i < 32; ++i) std::printf("%g%c", out[i], i == 31 ? '\n' : ' ');
    cudaFree(in);
    cudaFree(out);
    cudaFree(packed);
}
