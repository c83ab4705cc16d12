// Flags: -lcublas
// Each cuBLAS call that the emulator has, on small whole numbers, so that every result is exact.
#include <cublas_v2.h>

#include <cmath>
#include <cstdio>
#include <vector>

constexpr int kSize = 400;
cublasHandle_t handle;

template <typename T>
struct Array {
    T* data = nullptr;

    explicit Array(int seed) {
        std::vector<T> values(kSize);
        for (int i = 0; i < kSize; ++i) values[i] = T(float((i * i + seed * i + seed) % 7 - 3));
        cudaMalloc(&data, sizeof(T) * kSize);
        cublasSetVector(kSize, sizeof(T), values.data(), 1, data, 1);
    }
    ~Array() { cudaFree(data); }

    // The checksum covers the whole array, so it also shows a write to the padding.
    void show(const char* name, cublasStatus_t status) const {
        std::vector<T> values(kSize);
        cublasGetVector(kSize, sizeof(T), data, 1, values.data(), 1);
        double sum = 0;
        for (int i = 0; i < kSize; ++i) sum += (i + 1.0) * float(values[i]);
        printf("%s: status %d, checksum %.1f\n", name, status, sum);
    }
};

void vectors() {
    const Array<float> x(1), y(2);
    const Array<double> u(3), v(4);
    const float two = 2;
    const double half = 0.5;
    y.show("Saxpy", cublasSaxpy(handle, 50, &two, x.data, 3, y.data, 2));
    v.show("Daxpy backwards", cublasDaxpy(handle, 50, &half, u.data, -2, v.data, 1));
    y.show("Sscal", cublasSscal(handle, 30, &two, y.data, 5));
    v.show("Dscal with a negative step", cublasDscal(handle, 30, &half, v.data, -1));
    v.show("Dcopy", cublasDcopy(handle, 20, u.data, 1, v.data, -3));
    y.show("Sswap", cublasSswap(handle, 20, x.data, 2, y.data, 1));

    float dot = 0, none = 1, length = 0;
    double magnitudes = 0;
    int largest = 0, smallest = 0;
    cublasSdot(handle, 100, x.data, 1, y.data, 4, &dot);
    cublasSdot(handle, 0, x.data, 1, y.data, 1, &none);
    cublasSnrm2(handle, 100, y.data, 1, &length);
    cublasDasum(handle, 100, v.data, 2, &magnitudes);
    cublasIsamax(handle, 100, y.data, 1, &largest);
    cublasIdamin(handle, 100, v.data, 1, &smallest);
    printf("dot %.1f and %.1f, length %.2f, magnitudes %.1f, largest at %d, smallest at %d\n", dot,
           none, length, magnitudes, largest, smallest);
}

void matrices() {
    const Array<float> a(1), b(2), c(3);
    const Array<double> d(4), e(5), f(6);
    const float alpha = 2, beta = -1, zero = 0;
    const double one = 1, half = 0.5;
    for (const cublasOperation_t first : {CUBLAS_OP_N, CUBLAS_OP_T}) {
        for (const cublasOperation_t second : {CUBLAS_OP_N, CUBLAS_OP_T}) {
            c.show("Sgemm", cublasSgemm(handle, first, second, 11, 6, 9, &alpha, a.data, 12, b.data,
                                        10, &beta, c.data, 13));
            f.show("Dgeam", cublasDgeam(handle, first, second, 5, 7, &one, d.data, 8, &half, e.data,
                                        9, f.data, 6));
        }
        c.show("Sgemv",
               cublasSgemv(handle, first, 9, 5, &alpha, a.data, 10, b.data, 2, &beta, c.data, -3));
    }
    f.show("Dgemm", cublasDgemm(handle, CUBLAS_OP_C, CUBLAS_OP_N, 17, 5, 3, &half, d.data, 4,
                                e.data, 3, &one, f.data, 17));
    f.show("Dgemv",
           cublasDgemv(handle, CUBLAS_OP_N, 7, 3, &half, d.data, 7, e.data, 1, &one, f.data, 1));
    c.show("Sgemm with k = 0", cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 0, &alpha,
                                           a.data, 4, b.data, 1, &beta, c.data, 4));
    c.show("Sgeam with no B", cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 6, 4, &alpha, a.data, 4,
                                          &zero, nullptr, 6, c.data, 6));
    c.show("a batch that shares B",
           cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_T, 4, 5, 6, &alpha, a.data, 4,
                                     30, b.data, 5, 0, &beta, c.data, 4, 25, 3));

    cudaMemset(c.data, 0xff, sizeof(float) * kSize);  // NaNs
    c.show("beta = 0 over NaNs", cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 20, 20, 8, &alpha,
                                             a.data, 20, b.data, 8, &zero, c.data, 20));
}

void narrowTypes() {
    const Array<half> a(1), b(2), c(3);
    const Array<__nv_bfloat16> d(4), e(5), f(6);
    const Array<float> wide(7);
    const half halfOne = 1.0f;
    const float one = 1, zero = 0;
    const cublasOperation_t n = CUBLAS_OP_N, t = CUBLAS_OP_T;
    c.show("Hgemm", cublasHgemm(handle, n, t, 8, 8, 16, &halfOne, a.data, 8, b.data, 8, &halfOne,
                                c.data, 8));
    wide.show("SgemmEx", cublasSgemmEx(handle, t, n, 5, 6, 7, &one, a.data, CUDA_R_16F, 7, b.data,
                                       CUDA_R_16F, 7, &one, wide.data, CUDA_R_32F, 5));
    c.show("GemmEx in half", cublasGemmEx(handle, n, n, 8, 8, 8, &halfOne, a.data, CUDA_R_16F, 8,
                                          b.data, CUDA_R_16F, 8, &halfOne, c.data, CUDA_R_16F, 8,
                                          CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT));
    f.show("GemmEx in bfloat16",
           cublasGemmEx(handle, n, n, 8, 8, 8, &one, d.data, CUDA_R_16BF, 8, e.data, CUDA_R_16BF, 8,
                        &zero, f.data, CUDA_R_16BF, 8, CUDA_R_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    wide.show("GemmStridedBatchedEx",
              cublasGemmStridedBatchedEx(handle, n, t, 8, 8, 8, &one, d.data, CUDA_R_16BF, 8, 64,
                                         e.data, CUDA_R_16BF, 8, 64, &one, wide.data, CUDA_R_32F, 8,
                                         64, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    c.show("GemmEx on types that do not fit",
           cublasGemmEx(handle, n, n, 8, 8, 8, &one, a.data, CUDA_R_16F, 8, e.data, CUDA_R_16BF, 8,
                        &one, c.data, CUDA_R_16F, 8, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

// The dot product stays on the device, and is the next call's alpha.
void inAStream() {
    const Array<float> x(1), y(2);
    float* scale = nullptr;
    cudaMalloc(&scale, sizeof(float));
    cudaDeviceSynchronize();
    cudaStream_t stream = nullptr, given = nullptr;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cublasSetStream(handle, stream);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    cublasSdot(handle, 9, x.data, 1, x.data, 1, scale);
    const cublasStatus_t status = cublasSaxpy(handle, kSize, scale, x.data, 1, y.data, 1);
    float corner[6] = {};
    cublasGetMatrixAsync(2, 2, sizeof(float), y.data, 20, corner, 3, stream);
    cudaStreamSynchronize(stream);
    y.show("alpha on the device", status);
    printf("corner %g %g %g %g %g\n", corner[0], corner[1], corner[2], corner[3], corner[4]);

    cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
    cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH);
    cublasGetStream(handle, &given);
    cublasGetPointerMode(handle, &pointerMode);
    cublasGetMathMode(handle, &mathMode);
    printf("same stream %d, pointer mode %d, math mode %d\n", given == stream, pointerMode,
           mathMode);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
    cublasSetStream(handle, nullptr);
    cudaStreamDestroy(stream);
    cudaFree(scale);
}

void say(const char* mistake, cublasStatus_t status) {
    printf("%s: %s (%s)\n", mistake, cublasGetStatusName(status), cublasGetStatusString(status));
}

// cuBLAS prints a line of its own for most of these.
void mistakes() {
    const Array<float> first(1), second(2), third(3);
    float *a = first.data, *b = second.data, *c = third.data;
    const float one = 1;
    float host[4] = {};
    const cublasOperation_t n = CUBLAS_OP_N, t = CUBLAS_OP_T;
    const cudaDataType real = CUDA_R_32F;
    say("no handle", cublasSgemm(nullptr, n, n, 4, 4, 4, &one, a, 4, b, 4, &one, c, 4));
    say("m", cublasSgemm(handle, n, n, -1, 4, 4, &one, a, 4, b, 4, &one, c, 4));
    say("lda", cublasSgemm(handle, t, n, 4, 5, 6, &one, a, 4, b, 6, &one, c, 4));
    say("ldb", cublasSgemm(handle, n, n, 4, 5, 6, &one, a, 4, b, 5, &one, c, 4));
    say("ldc", cublasSgemm(handle, n, n, 4, 5, 6, &one, a, 4, b, 6, &one, c, 3));
    say("nothing to do", cublasSgemm(handle, n, n, 0, 4, 4, &one, a, 1, b, 4, &one, c, 1));
    say("lda of a batch", cublasSgemmStridedBatched(handle, n, n, 4, 4, 4, &one, a, 3, 16, b, 4, 16,
                                                    &one, c, 4, 16, 2));
    say("ldc of a batch", cublasSgemmStridedBatched(handle, n, n, 4, 4, 4, &one, a, 4, 16, b, 4, 16,
                                                    &one, c, 3, 16, 2));
    for (int wrong = 0; wrong < 3; ++wrong) {
        const int lda = wrong == 0 ? 3 : 4, ldb = wrong == 1 ? 3 : 4, ldc = wrong == 2 ? 3 : 4;
        say("GemmEx", cublasGemmEx(handle, n, n, 4, 4, 4, &one, a, real, lda, b, real, ldb, &one, c,
                                   real, ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
        say("SgemmEx", cublasSgemmEx(handle, n, n, 4, 4, 4, &one, a, real, lda, b, real, ldb, &one,
                                     c, real, ldc));
        say("GemmStridedBatchedEx",
            cublasGemmStridedBatchedEx(handle, n, n, 4, 4, 4, &one, a, real, lda, 16, b, real, ldb,
                                       16, &one, c, real, ldc, 16, 2, CUBLAS_COMPUTE_32F,
                                       CUBLAS_GEMM_DEFAULT));
        say("geam", cublasSgeam(handle, n, n, 4, 4, &one, a, lda, &one, b, ldb, c, ldc));
    }
    say("lda of gemv", cublasSgemv(handle, t, 5, 4, &one, a, 4, b, 1, &one, c, 1));
    say("incx of gemv", cublasSgemv(handle, n, 4, 4, &one, a, 4, b, 0, &one, c, 1));
    say("a transpose in place", cublasSgeam(handle, t, n, 4, 4, &one, c, 4, &one, b, 4, c, 4));
    say("a step of 0", cublasSetVector(4, sizeof(float), host, 0, a, 1));
    printf("the runtime's last error: %s\n", cudaGetErrorName(cudaGetLastError()));
}

int main() {
    if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) return 1;
    vectors();
    matrices();
    narrowTypes();
    inAStream();
    mistakes();
    return cublasDestroy(handle);
}
