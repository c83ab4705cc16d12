// cuBLASLt's product: D = epilogue(alpha A B + beta C).
#include <algorithm>
#include <cmath>

#include "libraries/nvidia/blas_lt_descriptions.hpp"
#include "libraries/nvidia/blas_product.hpp"

namespace primer::emulator::blas {
namespace {

// A layout, and the matrix that it describes.
struct Described {
    cublasLtMatrixLayout_t layout;
    const void* data = nullptr;
};

struct LtProduct {
    Matrix a;
    Matrix b;
    Matrix c;
    Matrix d;
};

bool hasBias(cublasLtEpilogue_t epilogue) {
    return (epilogue & CUBLASLT_EPILOGUE_BIAS) != 0;
}

// A matrix that is stored row by row is the transpose of one that is stored column by column.
Matrix matrixOf(const Call& call, const char* name, const Described& described,
                cublasOperation_t operation = CUBLAS_OP_N) {
    requireDescription(described.layout);
    const cublasLtMatrixLayoutOpaque_t& layout = *described.layout;
    if (layout.order != CUBLASLT_ORDER_COL && layout.order != CUBLASLT_ORDER_ROW)
        refuseMissingFeature(call, "tiled layouts");
    const Matrix matrix = matrixAt({described.data, layout.type, layout.leading, layout.stride},
                                   layout.order == CUBLASLT_ORDER_ROW ? CUBLAS_OP_T : CUBLAS_OP_N,
                                   static_cast<long long>(layout.rows),
                                   static_cast<long long>(layout.columns), layout.count);
    const Parameters parameters(nullptr);
    parameters.requireOperation(0, operation);
    parameters.requireLeading(0, name, matrix);
    return operation == CUBLAS_OP_N ? matrix : matrix.transposed();
}

void requireShapesThatFit(const LtProduct& p) {
    const auto shape = [](const Matrix& matrix) {
        return std::to_string(matrix.rows()) + " x " + std::to_string(matrix.columns());
    };
    requireValid(p.a.columns() == p.b.rows() && p.a.rows() == p.d.rows() &&
                     p.b.columns() == p.d.columns() && shape(p.c) == shape(p.d),
                 "The shapes do not fit. After transposing, A is " + shape(p.a) + ", B is " +
                     shape(p.b) + ", C is " + shape(p.c) + " and D is " + shape(p.d) + ".",
                 "give each layout the rows and columns that its matrix has before transposing.");
    requireValid(p.a.count == p.d.count && p.b.count == p.d.count && p.c.count == p.d.count,
                 "The layouts have different batch counts.",
                 "give all four the same count. To reuse a matrix, give it a batch offset of 0.");
    requireValid(p.c.isTransposed == p.d.isTransposed && p.c.type == p.d.type,
                 "C and D differ in their order or their type.", "use one layout for both.");
}

void requireKnownEpilogue(const Call& call, const cublasLtMatmulDescOpaque_t& description,
                          const Matrix& d) {
    const int activation = description.epilogue & ~CUBLASLT_EPILOGUE_BIAS;
    if (description.epilogue == CUBLASLT_EPILOGUE_DEFAULT) return;
    if (activation != 0 && activation != CUBLASLT_EPILOGUE_RELU &&
        activation != CUBLASLT_EPILOGUE_GELU)
        refuseMissingFeature(call, "epilogues for training, which have an extra output or input");
    if (description.biasType != -1 && description.biasType != d.type)
        refuseMissingFeature(call, "a bias whose type is not that of D");
    if (!d.isTransposed || !hasBias(description.epilogue)) return;
    throw LibraryRefusal{PRIMER_STATUS(CUBLAS_STATUS_NOT_SUPPORTED),
                         "cuBLASLt cannot add a bias to a D that is stored row by row.",
                         "describe each matrix as its transpose, and ask for B A."};
}

// Checks everything that does not depend on the pointers.
LtProduct describeProduct(const Call& call, cublasLtMatmulDesc_t description, const Described& a,
                          const Described& b, const Described& c, const Described& d) {
    requireDescription(description);
    const LtProduct product{matrixOf(call, "A's ld", a, description->transa),
                            matrixOf(call, "B's ld", b, description->transb),
                            matrixOf(call, "C's ld", c), matrixOf(call, "D's ld", d)};
    requireShapesThatFit(product);
    requireValid(description->scaleType == scalarTypeOf(description->compute),
                 "The scale type does not belong to the compute type.",
                 "give both the same size, as in CUBLAS_COMPUTE_32F with CUDA_R_32F.");
    requireTypesThatFit(call, description->scaleType, product.a.type, product.b.type,
                        product.d.type);
    requireKnownEpilogue(call, *description, product.d);
    if (description->pointerMode > CUBLASLT_POINTER_MODE_DEVICE)
        refuseMissingFeature(call, "a vector for alpha or beta");
    return product;
}

// cuBLASLt's GELU is the usual approximation by tanh.
double gelu(double x) {
    return 0.5 * x * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

Epilogue epilogueOf(BlasCall& blas, const cublasLtMatmulDescOpaque_t& description,
                    const Matrix& d) {
    const cublasLtEpilogue_t kind = description.epilogue;
    requireValid(hasBias(kind) == (description.bias != nullptr),
                 hasBias(kind) ? "The epilogue adds a bias, but the bias pointer is not set."
                               : "The bias pointer is set, but the epilogue adds no bias.",
                 "set both or neither of them.");
    if (kind == CUBLASLT_EPILOGUE_DEFAULT) return {};
    const Matrix bias = matrixAt({description.bias, d.type, d.rows()}, CUBLAS_OP_N, d.rows(), 1);
    if (hasBias(kind)) blas.reads("bias", bias);
    return [=](long long row, double value) {
        if (hasBias(kind)) value += bias.at(row);
        if ((kind & CUBLASLT_EPILOGUE_RELU) != 0) return std::max(value, 0.0);
        return (kind & CUBLASLT_EPILOGUE_GELU) != 0 ? gelu(value) : value;
    };
}

// A program may also cast cuBLAS's own handle to this type.
cublasHandle_t asBlasHandle(cublasLtHandle_t handle) {
    return reinterpret_cast<cublasHandle_t>(handle);
}

}  // namespace
}  // namespace primer::emulator::blas

using namespace primer::emulator::blas;

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
    return cublasCreate(reinterpret_cast<cublasHandle_t*>(handle));
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
    return cublasDestroy(asBlasHandle(handle));
}

// The emulator has one algorithm, which needs no workspace.
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle,
                                              cublasLtMatmulDesc_t description,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[],
                                              int* found) {
    return serveBlas(asBlasHandle(handle), [&](BlasCall& blas) {
        requireDescription(preference);
        requireValid(wanted > 0, "No algorithm was asked for.", "ask for at least one.");
        describeProduct(blas.call, description, {a}, {b}, {c}, {d});
        blas.call.store(results, cublasLtMatmulHeuristicResult_t{});
        blas.call.store(found, 1);
    });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t description,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t aLayout,
                              const void* b, cublasLtMatrixLayout_t bLayout, const void* beta,
                              const void* c, cublasLtMatrixLayout_t cLayout, void* d,
                              cublasLtMatrixLayout_t dLayout,
                              const cublasLtMatmulAlgo_t* /*algorithm*/, void* /*workspace*/,
                              size_t /*workspaceBytes*/, cudaStream_t stream) {
    return serveBlas(asBlasHandle(handle), [&](BlasCall& withHandle) {
        const LtProduct p = describeProduct(withHandle.call, description, {aLayout, a},
                                            {bLayout, b}, {cLayout, c}, {dLayout, d});
        // Here the stream and the pointer mode belong to the call, and not to the handle.
        cublasContext settings{stream, static_cast<cublasPointerMode_t>(description->pointerMode)};
        BlasCall blas(withHandle.call, settings);
        const Scalar productFactor = blas.scalar("alpha", alpha, description->scaleType);
        const Scalar addendFactor = blas.scalar("beta", beta, description->scaleType);
        submitProduct(blas, productFactor, {"A", p.a}, {"B", p.b}, addendFactor, {"C", p.c},
                      {"D", p.d}, epilogueOf(blas, *description, p.d));
    });
}
