// When the maximum rises, the earlier values keep weights that are too large.
// Diagnosis: wrong-values

#include <cfloat>

constexpr int kWidth = 32;
constexpr int kQueriesPerBlock = 4;

__global__ void attend(int length, int window, const float* q, const float* k, const float* v,
                       float* out) {
    const int query = blockIdx.x * kQueriesPerBlock + threadIdx.y;
    const int column = threadIdx.x;
    if (query >= length) return;
    const float scaledQuery = q[query * kWidth + column] / sqrtf(kWidth);

    float maximum = -FLT_MAX;
    float sumOfWeights = 0;
    float sumOfValues = 0;
    for (int key = max(0, query - window + 1); key <= query; ++key) {
        float score = scaledQuery * k[key * kWidth + column];
        for (int distance = kWidth / 2; distance > 0; distance /= 2)
            score += __shfl_xor_sync(0xffffffff, score, distance);

        const float higher = fmaxf(maximum, score);
        const float shrink = expf(maximum - higher);
        const float weight = expf(score - higher);
        sumOfWeights = sumOfWeights * shrink + weight;
        sumOfValues += weight * v[key * kWidth + column];
        maximum = higher;
    }
    out[query * kWidth + column] = sumOfValues / sumOfWeights;
}

void windowAttention(int length, int window, const float* q, const float* k, const float* v,
                     float* out) {
    const int blocks = (length + kQueriesPerBlock - 1) / kQueriesPerBlock;
    attend<<<blocks, dim3(kWidth, kQueriesPerBlock)>>>(length, window, q, k, v, out);
}
