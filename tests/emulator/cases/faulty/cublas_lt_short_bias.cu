// Flags: -lcublasLt
// The bias has one value for each column of D, but cuBLASLt adds one to each row.
#include <cublasLt.h>

constexpr int kRows = 32, kColumns = 8;

float* zeros(int count) {
    float* values;
    cudaMalloc(&values, count * sizeof(float));
    cudaMemset(values, 0, count * sizeof(float));
    return values;
}

int main() {
    float *a = zeros(kRows * kColumns), *b = zeros(kColumns * kColumns);
    float *d = zeros(kRows * kColumns), *bias = zeros(kColumns);
    cublasLtHandle_t lt;
    cublasLtCreate(&lt);
    cublasLtMatrixLayout_t tall, square;
    cublasLtMatrixLayoutCreate(&tall, CUDA_R_32F, kRows, kColumns, kRows);
    cublasLtMatrixLayoutCreate(&square, CUDA_R_32F, kColumns, kColumns, kColumns);
    cublasLtMatmulDesc_t op;
    cublasLtMatmulDescCreate(&op, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    const cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_BIAS;
    cublasLtMatmulDescSetAttribute(op, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof(epilogue));
    cublasLtMatmulDescSetAttribute(op, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof(bias));
    const float one = 1;
    cublasLtMatmul(lt, op, &one, a, tall, b, square, &one, d, tall, d, tall, 0, 0, 0, 0);  // FAULT
    return 0;
}

// Expect out-of-bounds-global-read: `bias` is too small
