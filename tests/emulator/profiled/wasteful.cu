// Kernels with one classic mistake each. The arguments name the findings whose kernels are to run.
#include <string>

__global__ void strided(const float* in, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float value = in[8 * i];  // uncoalesced-access
    out[i] = value;
}

__global__ void interleaved(const float* in, float* out) {
    __shared__ float values[256];
    const unsigned t = threadIdx.x;
    values[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
        const unsigned i = 2 * gap * t;
        if (i < blockDim.x) values[i] += values[i + gap];  // bank-conflicts
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = values[0];
}

__global__ void oddAndEven(const float* in, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 2 == 0) {
        out[i] = in[i] + 1;  // divergence
    } else {
        out[i] = in[i] * 2;
    }
}

__global__ void oneTotal(const float* in, float* total) {
    const float value = in[blockIdx.x * blockDim.x + threadIdx.x];
    atomicAdd(total, value);  // contended-atomics
}

__global__ void multiplyNaive(const float* a, const float* b, float* c, int side) {
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < side; ++k)
        sum += a[row * side + k] * b[k * side + column];  // repeated-loads
    c[row * side + column] = sum;
}

__global__ void onePerBlock(const float* in, float* out) {
    out[blockIdx.x] = in[blockIdx.x];
}

int main(int argc, char** argv) {
    float *in, *out;
    cudaMalloc(&in, 1 << 20);
    cudaMalloc(&out, 1 << 20);
    cudaMemset(in, 0, 1 << 20);
    cudaMemset(out, 0, 1 << 20);
    for (int i = 1; i < argc; ++i) {
        const std::string id = argv[i];
        if (id == "uncoalesced-access") strided<<<8, 256>>>(in, out);
        if (id == "bank-conflicts") interleaved<<<8, 256>>>(in, out);
        if (id == "divergence") oddAndEven<<<8, 256>>>(in, out);
        if (id == "contended-atomics") oneTotal<<<8, 256>>>(in, out);
        if (id == "repeated-loads")
            multiplyNaive<<<dim3(4, 4), dim3(16, 16)>>>(in, in + 4096, out, 64);
        if (id == "small-blocks") onePerBlock<<<64, 1>>>(in, out);  // small-blocks
    }
    return cudaDeviceSynchronize();
}
