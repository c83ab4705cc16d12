// WMMA's loads and stores, on global memory and on shared tiles with and without padding.
// Differs in shared_load_requests: a GPU loads a fragment with one ldmatrix, the model with four.
// Differs in active_lanes: for the same reason.
#include <mma.h>

using namespace nvcuda::wmma;

template <int kStride>
__global__ void square(const half* in, float* out) {
    __shared__ __align__(32) half tile[16][kStride];
    __shared__ __align__(32) float result[16][kStride];
    for (int i = threadIdx.x; i < 256; i += 32) tile[i / 16][i % 16] = in[i];
    __syncthreads();
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, row_major> b;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0);
    load_matrix_sync(a, tile[0], kStride);
    load_matrix_sync(b, tile[0], kStride);
    mma_sync(sums, a, b, sums);
    load_matrix_sync(a, in, kStride);
    mma_sync(sums, a, b, sums);
    store_matrix_sync(result[0], sums, kStride, mem_row_major);
    store_matrix_sync(out, sums, kStride, mem_row_major);
    __syncthreads();
    out[2048 + threadIdx.x] = result[threadIdx.x / 16][threadIdx.x % 16];
}

int main() {
    half* in;
    float* out;
    cudaMalloc(&in, 4096);
    cudaMalloc(&out, 16384);
    cudaMemset(in, 0, 4096);
    square<16><<<1, 32>>>(in, out);
    square<64><<<1, 32>>>(in, out);
    square<72><<<1, 32>>>(in, out);
    return cudaDeviceSynchronize();
}
