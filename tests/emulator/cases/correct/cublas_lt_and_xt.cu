// Flags: -lcublas -lcublasLt
// cuBLASLt's and cuBLASXt's products, on small whole numbers, so that the results are exact.
#include <cublasLt.h>
#include <cublasXt.h>

#include <cmath>
#include <cstdio>
#include <vector>

constexpr int kSize = 2048;
constexpr int kRows = 16, kColumns = 24, kDepth = 8, kLeading = 32;
cublasLtHandle_t handle;

template <typename T>
std::vector<T> numbers(int seed) {
    std::vector<T> values(kSize);
    for (int i = 0; i < kSize; ++i) values[i] = T(float((i * i + seed * i + seed) % 7 - 3));
    return values;
}

// The checksum covers the whole array, so it also shows a write to the padding.
template <typename T>
void show(const char* name, cublasStatus_t status, const std::vector<T>& values) {
    double sum = 0;
    for (int i = 0; i < kSize; ++i) sum += (i + 1.0) * float(values[i]);
    printf("%s: status %d, checksum %.1f\n", name, status, sum);
}

template <typename T>
struct Array {
    T* data = nullptr;

    explicit Array(int seed) {
        cudaMalloc(&data, sizeof(T) * kSize);
        cudaMemcpy(data, numbers<T>(seed).data(), sizeof(T) * kSize, cudaMemcpyHostToDevice);
    }
    ~Array() { cudaFree(data); }

    std::vector<T> download() const {
        std::vector<T> values(kSize);
        cudaMemcpy(values.data(), data, sizeof(T) * kSize, cudaMemcpyDeviceToHost);
        return values;
    }
};

template <typename T>
void set(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t attribute, T value) {
    cublasLtMatrixLayoutSetAttribute(layout, attribute, &value, sizeof(value));
}

template <typename In = float, typename Out = In, typename Scale = float>
struct Product {
    Array<In> a{1}, b{2};
    Array<Out> c{3}, d{4}, bias{5};
    cublasLtMatrixLayout_t aLayout, bLayout, cLayout, dLayout;
    cublasLtMatmulDesc_t description;
    Scale alpha = 2.0f, beta = -1.0f;

    explicit Product(cudaDataType in = CUDA_R_32F, cudaDataType out = CUDA_R_32F,
                     cublasComputeType_t compute = CUBLAS_COMPUTE_32F,
                     cudaDataType scale = CUDA_R_32F) {
        cublasLtMatrixLayoutCreate(&aLayout, in, kRows, kDepth, kLeading);
        cublasLtMatrixLayoutCreate(&bLayout, in, kDepth, kColumns, kLeading);
        cublasLtMatrixLayoutCreate(&cLayout, out, kRows, kColumns, kLeading);
        cublasLtMatrixLayoutCreate(&dLayout, out, kRows, kColumns, kLeading);
        cublasLtMatmulDescCreate(&description, compute, scale);
    }
    ~Product() {
        for (auto layout : {aLayout, bLayout, cLayout, dLayout})
            cublasLtMatrixLayoutDestroy(layout);
        cublasLtMatmulDescDestroy(description);
    }

    template <typename T>
    Product& with(cublasLtMatmulDescAttributes_t attribute, T value) {
        cublasLtMatmulDescSetAttribute(description, attribute, &value, sizeof(T));
        return *this;
    }
    template <typename T>
    Product& with(cublasLtMatrixLayout_t Product::* layout,
                  cublasLtMatrixLayoutAttribute_t attribute, T value) {
        set(this->*layout, attribute, value);
        return *this;
    }
    template <typename T>
    Product& withAll(cublasLtMatrixLayoutAttribute_t attribute, T value) {
        for (auto layout : {aLayout, bLayout, cLayout, dLayout}) set(layout, attribute, value);
        return *this;
    }
    Product& endingIn(cublasLtEpilogue_t epilogue) {
        if (epilogue & CUBLASLT_EPILOGUE_BIAS) with(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data);
        return with(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    }

    cublasStatus_t multiply(const void* alphaAt, const void* betaAt, const Out* from,
                            const cublasLtMatmulAlgo_t* algorithm = nullptr) {
        return cublasLtMatmul(handle, description, alphaAt, a.data, aLayout, b.data, bLayout,
                              betaAt, from, cLayout, d.data, dLayout, algorithm, nullptr, 0, 0);
    }
    void report(const char* name, cublasStatus_t status) const { show(name, status, d.download()); }
    void run(const char* name) { report(name, multiply(&alpha, &beta, c.data)); }
};

using Floats = Product<>;

void types() {
    Floats().run("float");
    Product<double, double, double>(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, CUDA_R_64F)
        .run("double");
    Product<half, half, half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, CUDA_R_16F).run("half");
    Product<half, float>(CUDA_R_16F).run("half into float");
    Product<nv_bfloat16>(CUDA_R_16BF, CUDA_R_16BF)
        .endingIn(CUBLASLT_EPILOGUE_BIAS)
        .run("bfloat16 with a bias");
    Product<half, float>(CUDA_R_16F).endingIn(CUBLASLT_EPILOGUE_BIAS).run("a float bias");
    Product<float, half>(CUDA_R_32F, CUDA_R_16F).run("float into half");
    Floats(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, CUDA_R_64F).run("a wrong scale type");
}

void layouts() {
    Floats()
        .with(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T)
        .with(&Floats::aLayout, CUBLASLT_MATRIX_LAYOUT_ROWS, uint64_t{kDepth})
        .with(&Floats::aLayout, CUBLASLT_MATRIX_LAYOUT_COLS, uint64_t{kRows})
        .run("A transposed");
    Floats().withAll(CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW).run("row-major");
    Floats()
        .with(&Floats::bLayout, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW)
        .run("only B row-major");
    Floats()
        .with(&Floats::dLayout, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW)
        .run("only D row-major");
    Floats().with(&Floats::dLayout, CUBLASLT_MATRIX_LAYOUT_LD, int64_t{40}).run("a wider D");
    Floats()
        .withAll(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2)
        .withAll(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t{800})
        .endingIn(CUBLASLT_EPILOGUE_BIAS)
        .run("a batch");
    Floats().with(&Floats::aLayout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2).run("unequal batches");
    Floats().with(CUBLASLT_MATMUL_DESC_TRANSB, CUBLAS_OP_T).run("shapes that do not fit");
    Floats().with(&Floats::aLayout, CUBLASLT_MATRIX_LAYOUT_LD, int64_t{8}).run("a short lda");
}

// A GPU's tanh is approximate, so only two decimals are compared.
void showGelu(const char* name, Floats& product) {
    const float eighth = 0.125f;
    printf("%s: status %d,", name, product.multiply(&eighth, &product.beta, product.c.data));
    const std::vector<float> values = product.d.download();
    for (int i = 0; i < 7; ++i) printf(" %.2f", values[i]);
    printf("\n");
}

void epilogues() {
    Floats().endingIn(CUBLASLT_EPILOGUE_RELU).run("ReLU");
    Floats().endingIn(CUBLASLT_EPILOGUE_RELU_BIAS).run("ReLU with a bias");
    Floats().with(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS).run("no bias pointer");
    Floats()
        .withAll(CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW)
        .endingIn(CUBLASLT_EPILOGUE_BIAS)
        .run("row-major with a bias");
    Floats()
        .withAll(CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW)
        .endingIn(CUBLASLT_EPILOGUE_RELU)
        .run("row-major ReLU");
    Product<double, double, double>(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, CUDA_R_64F)
        .endingIn(CUBLASLT_EPILOGUE_RELU_BIAS)
        .run("double ReLU with a bias");

    Floats()
        .endingIn(CUBLASLT_EPILOGUE_BIAS)
        .endingIn(CUBLASLT_EPILOGUE_RELU)
        .run("ReLU with a bias pointer");
    Floats()
        .endingIn(CUBLASLT_EPILOGUE_BIAS)
        .endingIn(CUBLASLT_EPILOGUE_DEFAULT)
        .run("no epilogue with a bias pointer");

    Floats byColumns, byRows;
    showGelu("GELU with a bias", byColumns.endingIn(CUBLASLT_EPILOGUE_GELU_BIAS));
    showGelu("row-major GELU", byRows.withAll(CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW)
                                   .endingIn(CUBLASLT_EPILOGUE_GELU));
}

void calls() {
    Floats product;
    const float zero = 0;
    product.report("in place", product.multiply(&product.alpha, &product.beta, product.d.data));
    product.report("no C", product.multiply(&product.alpha, &zero, nullptr));

    cublasLtMatmulPreference_t preference;
    cublasLtMatmulPreferenceCreate(&preference);
    const size_t workspace = 0;
    cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                         &workspace, sizeof(workspace));
    cublasLtMatmulHeuristicResult_t best{};
    int found = 0;
    const cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(
        handle, product.description, product.aLayout, product.bLayout, product.cLayout,
        product.dLayout, preference, 1, &best, &found);
    printf("heuristic: status %d, found %d, state %d\n", status, found, best.state);
    product.report("chosen",
                   product.multiply(&product.alpha, &product.beta, product.c.data, &best.algo));
    cublasLtMatmulPreferenceDestroy(preference);

    product.with(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE);
    product.report("scalars on the device",
                   product.multiply(product.bias.data, product.bias.data + 1, product.c.data));

    int64_t leading = 0;
    size_t written = 0;
    const cublasStatus_t got = cublasLtMatrixLayoutGetAttribute(
        product.aLayout, CUBLASLT_MATRIX_LAYOUT_LD, &leading, sizeof(leading), &written);
    printf("lda: status %d, %d in %zu bytes\n", got, int(leading), written);
    printf("an attribute of the wrong size: status %d\n",
           cublasLtMatrixLayoutSetAttribute(product.aLayout, CUBLASLT_MATRIX_LAYOUT_LD, &found,
                                            sizeof(found)));
}

void onTheHost() {
    cublasXtHandle_t xt;
    cublasXtCreate(&xt);
    const float two = 2, minusOne = -1;
    const std::vector<float> a = numbers<float>(1), b = numbers<float>(2);
    std::vector<float> c = numbers<float>(3);
    const auto multiply = [&](const float* from, int lda) {
        return cublasXtSgemm(xt, CUBLAS_OP_N, CUBLAS_OP_T, kRows, kColumns, kDepth, &two, from, lda,
                             b.data(), kLeading, &minusOne, c.data(), kLeading);
    };
    show("XtSgemm with no device", multiply(a.data(), kLeading), c);
    int device = 0;
    printf("select: status %d\n", cublasXtDeviceSelect(xt, 1, &device));
    printf("select again: status %d\n", cublasXtDeviceSelect(xt, 1, &device));
    printf("block: status %d\n", cublasXtSetBlockDim(xt, 64));
    show("XtSgemm", multiply(a.data(), kLeading), c);
    const Array<float> onDevice(4);
    cudaDeviceSynchronize();
    show("XtSgemm with A on the device", multiply(onDevice.data, kLeading), c);
    show("XtSgemm with a short lda", multiply(a.data(), 3), c);

    const double half = 0.5, zero = 0;
    const std::vector<double> u = numbers<double>(1);
    const Array<double> v(2);
    cudaDeviceSynchronize();
    const cublasStatus_t status =
        cublasXtDgemm(xt, CUBLAS_OP_T, CUBLAS_OP_N, kRows, kColumns, kDepth, &half, u.data(),
                      kLeading, u.data(), kLeading, &zero, v.data, kLeading);
    show("XtDgemm with C on the device", status, v.download());
    cublasXtDestroy(xt);
}

int main() {
    cublasLtCreate(&handle);
    types();
    layouts();
    epilogues();
    calls();
    cublasLtDestroy(handle);
    onTheHost();
}
