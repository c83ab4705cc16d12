// Which lane holds which element, and how tensor cores round, for WMMA and for mma.sync.
#include <cuda_bf16.h>
#include <mma.h>

#include "digest.cuh"

using namespace nvcuda::wmma;

#ifndef WARPS
#define WARPS 4
#endif
constexpr int kTile = 512;  // room for the largest matrix

// Later warps get more widely spread exponents, and the last one gets zeros and infinities too.
__host__ __device__ float randomValue(int warp, int index) {
    const uint32_t bits = scrambled(warp * 4096 + index);
    if (warp == WARPS - 1 && bits % 4 == 0) return bits % 1024 == 0 ? INFINITY : -0.0F;
    return ldexpf(int(bits) / 2147483648.0F, 3 - int(scrambled(bits) % (1 + warp % 4 * 7)));
}

template <typename Fragment, typename T>
__device__ void showPlaces(const T* numbers, int stride, float* out) {
    Fragment fragment;
    load_matrix_sync(fragment, numbers, stride);
    for (int i = 0; i < fragment.num_elements; ++i)
        out[threadIdx.x * 16 + i] = float(fragment.x[i]) + 1;
}

template <int m, int n, int k, typename Use, typename T>
__global__ void places(const T* numbers, float* out) {
    showPlaces<fragment<matrix_a, m, n, k, Use, row_major>>(numbers, k, out);
    showPlaces<fragment<matrix_a, m, n, k, Use, col_major>>(numbers + kTile, m, out + kTile);
    showPlaces<fragment<matrix_b, m, n, k, Use, row_major>>(numbers + kTile, n, out + 2 * kTile);
    showPlaces<fragment<matrix_b, m, n, k, Use, col_major>>(numbers, k, out + 3 * kTile);
}

template <int m, int n, int k, typename Use, typename T, typename Sum>
__global__ void product(const T* a, const T* b, Sum* c, float* out) {
    fragment<matrix_a, m, n, k, Use, row_major> left;
    fragment<matrix_b, m, n, k, Use, col_major> right;
    fragment<accumulator, m, n, k, Sum> sums;
    const int start = blockIdx.x * kTile;
    load_matrix_sync(left, a + start, k);
    load_matrix_sync(right, b + start, k);
    load_matrix_sync(sums, c + start, n, mem_row_major);
    mma_sync(sums, left, right, sums);
    store_matrix_sync(c + start, sums, m, mem_col_major);

    // Each value becomes its own place in the matrix.
    __shared__ __align__(32) Sum numbers[256];
    for (int i = threadIdx.x; i < 256; i += 32) numbers[i] = Sum(float(i));
    __syncwarp();
    load_matrix_sync(sums, numbers, n, mem_row_major);
    for (int i = 0; blockIdx.x == 0 && i < sums.num_elements; ++i)
        out[threadIdx.x * 8 + i] = sums.x[i];
}

template <int m, int n, int k, typename Use, typename T, typename Sum>
void tryShape(const char* name) {
    T *a = managed<T>(WARPS * kTile), *b = managed<T>(WARPS * kTile);
    Sum* c = managed<Sum>(WARPS * kTile);
    float* out = managed<float>(5 * kTile);
    printf("%d x %d x %d, %s\n", m, n, k, name);
    for (int i = 0; i < 2 * kTile; ++i)
        a[i] = T(float(i % kTile % 256 * (i % kTile < 256 ? 1 : -1)));
    places<m, n, k, Use><<<1, 32>>>(a, out);
    cudaDeviceSynchronize();
    printDigest("places in A and B", out, 4 * kTile);
    for (int i = 0; i < WARPS * kTile; ++i) {
        a[i] = T(randomValue(i / kTile, i % kTile));
        b[i] = T(randomValue(i / kTile, i % kTile + kTile));
        c[i] = Sum(randomValue(i / kTile, i % kTile + 2 * kTile));
    }
    product<m, n, k, Use><<<WARPS, 32>>>(a, b, c, out);
    cudaDeviceSynchronize();
    printDigest("places in C", out, 256);
    printDigest("product", c, WARPS * kTile);
    for (void* each : {(void*)a, (void*)b, (void*)c, (void*)out}) cudaFree(each);
}

__global__ void instructions(Table table) {
    uint32_t h[8], b[6], t[6], d[4];
    float c[4], s[4];
    const auto next = [](int i) { return randomValue(blockIdx.x, threadIdx.x * 64 + i); };
    for (int i = 0; i < 8; ++i) h[i] = bitsOf(__floats2half2_rn(next(i), next(i + 8)));
    for (int i = 0; i < 6; ++i) b[i] = bitsOf(__floats2bfloat162_rn(next(i), next(i + 8)));
    for (int i = 0; i < 6; ++i) t[i] = bitsOf(__float_to_tf32(next(i)));
    for (int i = 0; i < 4; ++i) c[i] = next(i + 16);

#define SUMS "=f"(s[0]), "=f"(s[1]), "=f"(s[2]), "=f"(s[3])
#define START "f"(c[0]), "f"(c[1]), "f"(c[2]), "f"(c[3])
#define SHOW(name, values)                                        \
    table.add(name, bitsOf(values[0]) << 32 | bitsOf(values[1])), \
        table.add(name, bitsOf(values[2]) << 32 | bitsOf(values[3]))
#define LARGE(name, x)                                                              \
    asm(name " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13};"           \
        : SUMS                                                                      \
        : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(x[4]), "r"(x[5]), START); \
    SHOW(name, s)
#define SMALL(name, x)                                        \
    asm(name " {%0,%1,%2,%3}, {%4,%5}, {%6}, {%7,%8,%9,%10};" \
        : SUMS                                                \
        : "r"(x[0]), "r"(x[1]), "r"(x[2]), START);            \
    SHOW(name, s)
    LARGE("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", h);
    LARGE("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32", b);
    LARGE("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32", t);
    SMALL("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32", h);
    SMALL("mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32", b);
    asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, "
        "{%8,%9};"
        : "=r"(d[0]), "=r"(d[1])
        : "r"(h[0]), "r"(h[1]), "r"(h[2]), "r"(h[3]), "r"(h[4]), "r"(h[5]), "r"(h[6]), "r"(h[7]));
    asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3}, {%4}, {%5,%6};"
        : "=r"(d[2]), "=r"(d[3])
        : "r"(h[0]), "r"(h[1]), "r"(h[2]), "r"(h[6]), "r"(h[7]));
    SHOW("sums in half", d);

    __shared__ __align__(16) uint16_t rows[32][8];
    for (int i = 0; i < 8; ++i) rows[threadIdx.x][i] = threadIdx.x * 8 + i;
    __syncwarp();
    const uint32_t row = __cvta_generic_to_shared(rows[threadIdx.x * 7 % 32]);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3])
                 : "r"(row));
    SHOW("ldmatrix.x4", d);
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];"
                 : "=r"(d[0]), "=r"(d[1])
                 : "r"(row));
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];"
                 : "=r"(d[2])
                 : "l"(rows[threadIdx.x ^ 5]));
    SHOW("ldmatrix.x2.trans and x1", d);
}

int main() {
    tryShape<16, 16, 16, half, half, float>("half");
    tryShape<32, 8, 16, half, half, float>("half");
    tryShape<8, 32, 16, half, half, float>("half");
    tryShape<16, 16, 16, half, half, half>("half with sums in half");
    tryShape<8, 32, 16, half, half, half>("half with sums in half");
    tryShape<16, 16, 16, nv_bfloat16, nv_bfloat16, float>("bfloat16");
    tryShape<32, 8, 16, nv_bfloat16, nv_bfloat16, float>("bfloat16");
    tryShape<8, 32, 16, nv_bfloat16, nv_bfloat16, float>("bfloat16");
    tryShape<16, 16, 8, precision::tf32, float, float>("TF32");
    const Table table(WARPS * 32);
    instructions<<<WARPS, 32>>>(table);
    table.print();
}

// Makes NaNs and infinities on purpose.
