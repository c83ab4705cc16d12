// Tiles of half, copied with cp.async and read with ldmatrix: plain, padded and swizzled.
// Differs in global_load_sectors: a GPU fetches some twice where cp.async fills padded rows.
// Differs in active_lanes: the model counts only the lanes that give ldmatrix a row.
#include <cstdint>
#include <cstdio>

template <int kChunks, int kPadding, int kSwizzle, bool kTransposes>
__global__ void readTile(const uint4* in, uint32_t* out) {
    __shared__ uint4 tile[16][kChunks + kPadding];  // a chunk is 8 values
    const auto place = [&](int row, int chunk) {
        return uint32_t(__cvta_generic_to_shared(&tile[row][chunk ^ (row & kSwizzle)]));
    };
    for (int i = threadIdx.x; i < 16 * kChunks; i += 32)
        asm volatile(
            "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(place(i / kChunks, i % kChunks)),
            "l"(in + i));
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
    uint32_t a, b, c, d, sum = 0;
    for (int chunk = 0; chunk < kChunks; chunk += 2) {
        const uint32_t row = place(threadIdx.x % 16, chunk + threadIdx.x / 16);
        if (kTransposes) {
            asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];"
                         : "=r"(a), "=r"(b)
                         : "r"(row));
            asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                         : "=r"(c)
                         : "r"(place(threadIdx.x / 2, chunk)));
            d = 0;
        } else {
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                         : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                         : "r"(row));
        }
        sum += a + b + c + d;
    }
    out[threadIdx.x] = sum;
}

int main() {
    uint4* in;
    uint32_t* out;
    cudaMalloc(&in, 4096);
    cudaMalloc(&out, 128);
    cudaMemset(in, 1, 4096);
    readTile<2, 0, 0, false><<<1, 32>>>(in, out);
    readTile<4, 0, 0, false><<<1, 32>>>(in, out);
    readTile<8, 0, 0, false><<<1, 32>>>(in, out);
    readTile<8, 1, 0, false><<<1, 32>>>(in, out);
    readTile<8, 0, 3, false><<<1, 32>>>(in, out);
    readTile<8, 0, 7, false><<<1, 32>>>(in, out);
    readTile<8, 0, 0, true><<<1, 32>>>(in, out);
    readTile<4, 1, 0, true><<<1, 32>>>(in, out);
    return cudaDeviceSynchronize();
}
