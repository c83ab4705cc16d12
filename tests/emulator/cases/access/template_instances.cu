// One template with several strides and element sizes. An instance that is launched twice adds up.
template <typename T, int kStride>
__global__ void pick(const T* in, T* out, int size) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) out[i] = in[i * kStride];
}

template <typename T, int kStride>
void launch(void* in, void* out, int threads) {
    pick<T, kStride><<<4, threads>>>(static_cast<T*>(in), static_cast<T*>(out), 4 * threads - 9);
}

int main() {
    void *in, *out;
    cudaMalloc(&in, 1 << 20);
    cudaMalloc(&out, 1 << 20);
    cudaMemset(in, 0, 1 << 20);
    launch<float, 32>(in, out, 96);
    launch<float, 1>(in, out, 1024);
    launch<char, 3>(in, out, 200);
    launch<double, 2>(in, out, 768);
    launch<float, 32>(in, out, 96);
    return cudaDeviceSynchronize();
}
