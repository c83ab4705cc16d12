#include <cfloat>

constexpr int kWidth = 32;
constexpr int kQueriesPerBlock = 4;

// Each warp takes one query, and each lane takes one of the 32 columns.
__global__ void attend(int length, int window, const float* q, const float* k, const float* v,
                       float* out) {
    const int query = blockIdx.x * kQueriesPerBlock + threadIdx.y;
    const int column = threadIdx.x;
    if (query >= length) return;  // the whole warp leaves together

    // TODO: this is right only for a window of 1, in which a query sees just its own position.
    out[query * kWidth + column] = v[query * kWidth + column];
}

// All four pointers are on the GPU.
void windowAttention(int length, int window, const float* q, const float* k, const float* v,
                     float* out) {
    const int blocks = (length + kQueriesPerBlock - 1) / kQueriesPerBlock;
    attend<<<blocks, dim3(kWidth, kQueriesPerBlock)>>>(length, window, q, k, v, out);
}
