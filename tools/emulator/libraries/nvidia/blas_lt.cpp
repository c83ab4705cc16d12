// cuBLASLt's product, D = epilogue(alpha A B + beta C), and the objects that describe it.
#include <cublasLt.h>

#include <cmath>

#include "libraries/nvidia/blas_product.hpp"

using namespace primer::emulator;
using namespace primer::emulator::blas;

namespace {

// A member of an object, which a program reads and writes by its number.
struct Attribute {
    template <typename T>
    Attribute(T* member) : value(member), bytes(sizeof(T)) {}

    void* value;
    size_t bytes;
};

struct Layout {
    cudaDataType type;
    long long rows, columns, leading;
    cublasLtOrder_t order = CUBLASLT_ORDER_COL;
    int32_t count = 1;
    long long stride = 0;

    std::map<int, Attribute> attributes() {
        return {{CUBLASLT_MATRIX_LAYOUT_TYPE, &type},
                {CUBLASLT_MATRIX_LAYOUT_ORDER, &order},
                {CUBLASLT_MATRIX_LAYOUT_ROWS, &rows},
                {CUBLASLT_MATRIX_LAYOUT_COLS, &columns},
                {CUBLASLT_MATRIX_LAYOUT_LD, &leading},
                {CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count},
                {CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride}};
    }
};

struct Matmul {
    cublasComputeType_t compute;
    cudaDataType scaleType;
    cublasLtPointerMode_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
    cublasOperation_t transa = CUBLAS_OP_N, transb = CUBLAS_OP_N;
    cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
    const void* bias = nullptr;
    int32_t biasType = -1;  // -1 means the type of D

    bool has(cublasLtEpilogue_t part) const { return (epilogue & part) != 0; }

    std::map<int, Attribute> attributes() {
        return {{CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, &compute},
                {CUBLASLT_MATMUL_DESC_SCALE_TYPE, &scaleType},
                {CUBLASLT_MATMUL_DESC_POINTER_MODE, &pointerMode},
                {CUBLASLT_MATMUL_DESC_TRANSA, &transa},
                {CUBLASLT_MATMUL_DESC_TRANSB, &transb},
                {CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue},
                {CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias},
                {CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, &biasType}};
    }
};

// These only choose among a GPU's kernels, so they change no result.
struct Preference {
    uint32_t searchMode = 0;
    uint64_t workspaceBytes = 0;
    uint32_t alignments[4] = {256, 256, 256, 256};

    std::map<int, Attribute> attributes() {
        return {{CUBLASLT_MATMUL_PREF_SEARCH_MODE, &searchMode},
                {CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspaceBytes},
                {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, &alignments[0]},
                {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, &alignments[1]},
                {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, &alignments[2]},
                {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, &alignments[3]}};
    }
};

constexpr LibraryStatus kInvalid = PRIMER_STATUS(CUBLAS_STATUS_INVALID_VALUE);
Handles<cublasLtMatrixLayout_t, Layout, LibraryStatus> liveLayouts{
    "layout", "cublasLtMatrixLayoutCreate", kInvalid};
Handles<cublasLtMatmulDesc_t, Matmul, LibraryStatus> liveMatmuls{
    "description", "cublasLtMatmulDescCreate", kInvalid};
Handles<cublasLtMatmulPreference_t, Preference, LibraryStatus> livePreferences{
    "preference", "cublasLtMatmulPreferenceCreate", kInvalid};

Attribute attributeOf(const BlasCall& blas, const std::map<int, Attribute>& known, int number) {
    if (known.count(number) > 0) return known.at(number);
    blas.refuseMissingFeature("attribute number " + std::to_string(number));
}

void requireRoomFor(const BlasCall& blas, Attribute attribute, const void* value, size_t bytes,
                    Access::Kind kind) {
    requireValid(value != nullptr, "The value is a null pointer.", "pass a variable's address.");
    requireValid(bytes == attribute.bytes,
                 "The size is " + std::to_string(bytes) + " bytes, but this attribute takes " +
                     std::to_string(attribute.bytes) + ".",
                 "use a variable of the type that cuBLASLt's manual gives for the attribute.");
    blas.useOnHost("buf", value, bytes, kind,
                   "pass the address of a host variable that holds the value.");
}

void set(const BlasCall& blas, Attribute attribute, const void* value, size_t bytes) {
    requireRoomFor(blas, attribute, value, bytes, Access::Kind::Read);
    memcpy(attribute.value, value, bytes);
}

// With a size of 0, it gives only the attribute's size.
void get(const BlasCall& blas, Attribute attribute, void* value, size_t bytes, size_t* written) {
    if (bytes > 0 || written == nullptr) {
        requireRoomFor(blas, attribute, value, bytes, Access::Kind::Write);
        memcpy(value, attribute.value, bytes);
    }
    if (written != nullptr) blas.store(written, attribute.bytes);
}

// A layout, and the matrix that it describes.
struct Described {
    cublasLtMatrixLayout_t layout;
    const void* data = nullptr;
};

// A matrix that is stored row by row is the transpose of one that is stored column by column.
Matrix matrixOf(const BlasCall& blas, const char* name, Described described,
                cublasOperation_t operation = CUBLAS_OP_N) {
    const auto [type, rows, columns, leading, order, count, stride] =
        liveLayouts.at(described.layout);
    if (order != CUBLASLT_ORDER_COL && order != CUBLASLT_ORDER_ROW)
        blas.refuseMissingFeature("tiled layouts");
    const cublasOperation_t stored = order == CUBLASLT_ORDER_ROW ? CUBLAS_OP_T : CUBLAS_OP_N;
    const Matrix matrix{{described.data, type, leading, stride}, stored, rows, columns, count};
    blas.requireOperation(0, operation);
    blas.requireLeading(0, name, matrix);
    return operation == CUBLAS_OP_N ? matrix : matrix.transposed();
}

void requireShapesThatFit(const Product& p) {
    const auto shape = [](const Matrix& matrix) {
        return std::to_string(matrix.rows) + " x " + std::to_string(matrix.columns);
    };
    requireValid(p.a.columns == p.b.rows && p.a.rows == p.d.rows && p.b.columns == p.d.columns &&
                     shape(p.c) == shape(p.d),
                 "The shapes do not fit. After transposing, A is " + shape(p.a) + ", B is " +
                     shape(p.b) + ", C is " + shape(p.c) + " and D is " + shape(p.d) + ".",
                 "give each layout the rows and columns that its matrix has before transposing.");
    requireValid(p.a.count == p.d.count && p.b.count == p.d.count && p.c.count == p.d.count,
                 "The layouts have different batch counts.",
                 "give all four the same count. To reuse a matrix, give it a batch offset of 0.");
    requireValid(p.c.operation == p.d.operation && p.c.type == p.d.type,
                 "C and D differ in their order or their type.", "use one layout for both.");
}

void requireKnownEpilogue(const BlasCall& blas, const Matmul& matmul, const Matrix& d) {
    if (matmul.epilogue == CUBLASLT_EPILOGUE_DEFAULT) return;
    const int activation = matmul.epilogue & ~CUBLASLT_EPILOGUE_BIAS;
    if (activation != 0 && activation != CUBLASLT_EPILOGUE_RELU &&
        activation != CUBLASLT_EPILOGUE_GELU)
        blas.refuseMissingFeature("epilogues for training, which have an extra output or input");
    if (matmul.biasType != -1 && matmul.biasType != d.type)
        blas.refuseMissingFeature("a bias whose type is not that of D");
    require(!d.isTransposed() || !matmul.has(CUBLASLT_EPILOGUE_BIAS),
            PRIMER_STATUS(CUBLAS_STATUS_NOT_SUPPORTED),
            "cuBLASLt cannot add a bias to a D that is stored row by row.",
            "describe each matrix as its transpose, and ask for B A.");
}

// Checks everything that does not depend on the pointers.
Product describeProduct(const BlasCall& blas, const Matmul& matmul, Described a, Described b,
                        Described c, Described d) {
    Product product{matrixOf(blas, "A's ld", a, matmul.transa),
                    matrixOf(blas, "B's ld", b, matmul.transb), matrixOf(blas, "C's ld", c),
                    matrixOf(blas, "D's ld", d)};
    requireShapesThatFit(product);
    requireValid(matmul.scaleType == scalarTypeOf(matmul.compute),
                 "The scale type does not belong to the compute type.",
                 "give both the same size, as in CUBLAS_COMPUTE_32F with CUDA_R_32F.");
    product.requireTypesThatFit(blas, matmul.scaleType);
    requireKnownEpilogue(blas, matmul, product.d);
    if (matmul.pointerMode > CUBLASLT_POINTER_MODE_DEVICE)
        blas.refuseMissingFeature("a vector for alpha or beta");
    return product;
}

void addEpilogue(BlasCall& blas, const Matmul& matmul, Product& product) {
    const bool hasBias = matmul.has(CUBLASLT_EPILOGUE_BIAS);
    requireValid(hasBias == (matmul.bias != nullptr),
                 hasBias ? "The epilogue adds a bias, but the bias pointer is not set."
                         : "The bias pointer is set, but the epilogue adds no bias.",
                 "set both or neither of them.");
    if (matmul.epilogue == CUBLASLT_EPILOGUE_DEFAULT) return;
    const Matrix bias = vectorAt({matmul.bias, product.d.type, 1}, product.d.rows);
    if (hasBias) blas.reads("bias", bias);
    product.epilogue = [=](long long row, double x) {
        if (hasBias) x += bias.at(row);
        if (matmul.has(CUBLASLT_EPILOGUE_RELU)) return std::max(x, 0.0);
        if (!matmul.has(CUBLASLT_EPILOGUE_GELU)) return x;
        // cuBLASLt's GELU is the usual approximation by tanh.
        return 0.5 * x * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
    };
}

}  // namespace

// A program may also cast cuBLAS's own handle to this type, so the two are the same.
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
    return cublasCreate(reinterpret_cast<cublasHandle_t*>(handle));
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
    return cublasDestroy(reinterpret_cast<cublasHandle_t>(handle));
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t leading) {
    const Layout made{type, static_cast<int64_t>(rows), static_cast<int64_t>(columns), leading};
    return serveBlas([&](BlasCall& blas) { blas.store(layout, liveLayouts.add(made)); });
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* description,
                                        cublasComputeType_t compute, cudaDataType scaleType) {
    const Matmul made{compute, scaleType};
    return serveBlas([&](BlasCall& blas) { blas.store(description, liveMatmuls.add(made)); });
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
    return serveBlas([&](BlasCall& blas) { blas.store(preference, livePreferences.add({})); });
}

// clang-format off
#define PRIMER_LT_OBJECT(Name, Number, live)                                                        \
    cublasStatus_t Name##Destroy(Name##_t object) {                                                 \
        return serveBlas([&](BlasCall&) { (live).objects().erase(object); });                       \
    }                                                                                               \
    cublasStatus_t Name##SetAttribute(Name##_t object, Number number, const void* value, size_t bytes) { \
        return serveBlas([&](BlasCall& blas) { set(blas, attributeOf(blas, (live).at(object).attributes(), number), value, bytes); }); \
    }                                                                                               \
    cublasStatus_t Name##GetAttribute(Name##_t object, Number number, void* value, size_t bytes, size_t* written) { \
        return serveBlas([&](BlasCall& blas) { get(blas, attributeOf(blas, (live).at(object).attributes(), number), value, bytes, written); }); \
    }
// clang-format on
PRIMER_LT_OBJECT(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, liveLayouts)
PRIMER_LT_OBJECT(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, liveMatmuls)
PRIMER_LT_OBJECT(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, livePreferences)

// The emulator has one algorithm, which needs no workspace.
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(PRIMER_LT_HEURISTIC) {
    return serveBlas(reinterpret_cast<cublasHandle_t>(handle), [&](BlasCall& blas) {
        livePreferences.at(preference);
        requireValid(wanted > 0, "No algorithm was asked for.", "ask for at least one.");
        describeProduct(blas, liveMatmuls.at(description), {a}, {b}, {c}, {d});
        blas.store(results, cublasLtMatmulHeuristicResult_t{});
        blas.store(found, 1);
    });
}

cublasStatus_t cublasLtMatmul(PRIMER_LT_MATMUL) {
    return serveBlas(reinterpret_cast<cublasHandle_t>(handle), [&](BlasCall& blas) {
        const Matmul& matmul = liveMatmuls.at(description);
        Product product =
            describeProduct(blas, matmul, {aLayout, a}, {bLayout, b}, {cLayout, c}, {dLayout, d});
        // Here the stream and the pointer mode belong to the call, and not to the handle.
        blas.context = {stream, static_cast<cublasPointerMode_t>(matmul.pointerMode)};
        product.alpha = blas.scalar("alpha", alpha, matmul.scaleType);
        product.beta = blas.scalar("beta", beta, matmul.scaleType);
        addEpilogue(blas, matmul, product);
        product.submit(blas, "B", "C", "D");
    });
}
