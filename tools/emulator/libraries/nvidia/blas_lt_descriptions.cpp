#include "libraries/nvidia/blas_lt_descriptions.hpp"

#include <cstring>

namespace primer::emulator::blas {
namespace {

struct Attribute {
    template <typename T>
    explicit Attribute(T& member) : value(&member), bytes(sizeof(T)) {}

    void* value;
    size_t bytes;
};

[[noreturn]] void refuseAttribute(const Call& call, int number) {
    refuseMissingFeature(call, "attribute number " + std::to_string(number));
}

Attribute attributeOf(const Call& call, cublasLtMatrixLayoutOpaque_t& layout, int number) {
    switch (number) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE:
        return Attribute(layout.type);
    case CUBLASLT_MATRIX_LAYOUT_ORDER:
        return Attribute(layout.order);
    case CUBLASLT_MATRIX_LAYOUT_ROWS:
        return Attribute(layout.rows);
    case CUBLASLT_MATRIX_LAYOUT_COLS:
        return Attribute(layout.columns);
    case CUBLASLT_MATRIX_LAYOUT_LD:
        return Attribute(layout.leading);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT:
        return Attribute(layout.count);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET:
        return Attribute(layout.stride);
    default:
        refuseAttribute(call, number);
    }
}

Attribute attributeOf(const Call& call, cublasLtMatmulDescOpaque_t& description, int number) {
    switch (number) {
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE:
        return Attribute(description.compute);
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE:
        return Attribute(description.scaleType);
    case CUBLASLT_MATMUL_DESC_POINTER_MODE:
        return Attribute(description.pointerMode);
    case CUBLASLT_MATMUL_DESC_TRANSA:
        return Attribute(description.transa);
    case CUBLASLT_MATMUL_DESC_TRANSB:
        return Attribute(description.transb);
    case CUBLASLT_MATMUL_DESC_EPILOGUE:
        return Attribute(description.epilogue);
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER:
        return Attribute(description.bias);
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE:
        return Attribute(description.biasType);
    default:
        refuseAttribute(call, number);
    }
}

Attribute attributeOf(const Call& /*call*/, cublasLtMatmulPreferenceOpaque_t& preference,
                      int number) {
    if (number == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES)
        return Attribute(preference.workspaceBytes);
    return Attribute(preference.other);
}

template <typename Object>
Attribute requireAttribute(const Call& call, Object* object, int number) {
    requireDescription(object);
    return attributeOf(call, *object, number);
}

void requireRoomFor(const Attribute& attribute, const void* value, size_t bytes) {
    requireValid(value != nullptr, "The value is a null pointer.", "pass a variable's address.");
    requireValid(bytes == attribute.bytes,
                 "The size is " + std::to_string(bytes) + " bytes, but this attribute takes " +
                     std::to_string(attribute.bytes) + ".",
                 "use a variable of the type that cuBLASLt's manual gives for the attribute.");
}

constexpr const char* kHostValueFix = "pass the address of a host variable that holds the value.";

template <typename Object>
cublasStatus_t setAttribute(Object* object, int number, const void* value, size_t bytes,
                            Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto set = [&](Call& call) {
        const Attribute attribute = requireAttribute(call, object, number);
        requireRoomFor(attribute, value, bytes);
        useOnHost(call, "buf", value, bytes, Access::Kind::Read, kHostValueFix);
        std::memcpy(attribute.value, value, bytes);
    };
    return serveWithoutHandle(set, caller);
}

// With a size of 0, it gives only the attribute's size.
template <typename Object>
cublasStatus_t getAttribute(Object* object, int number, void* value, size_t bytes, size_t* written,
                            Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto get = [&](Call& call) {
        const Attribute attribute = requireAttribute(call, object, number);
        if (bytes > 0 || written == nullptr) {
            requireRoomFor(attribute, value, bytes);
            useOnHost(call, "buf", value, bytes, Access::Kind::Write, kHostValueFix);
            std::memcpy(value, attribute.value, bytes);
        }
        if (written != nullptr) call.store(written, attribute.bytes);
    };
    return serveWithoutHandle(get, caller);
}

template <typename Object>
cublasStatus_t createDescription(Object** result, const Object& value,
                                 Caller caller = PRIMER_LIBRARY_CALLER) {
    return serveWithoutHandle([&](Call& call) { createObject(call, result, value); }, caller);
}

template <typename Object>
cublasStatus_t destroyDescription(const Object* object, Caller caller = PRIMER_LIBRARY_CALLER) {
    return serveWithoutHandle([&](Call& /*call*/) { destroyObject(object); }, caller);
}

}  // namespace
}  // namespace primer::emulator::blas

using namespace primer::emulator;

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t leading) {
    return blas::createDescription(layout, {type, rows, columns, leading});
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
    return blas::destroyDescription(layout);
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void* value, size_t bytes) {
    return blas::setAttribute(layout, attribute, value, bytes);
}

cublasStatus_t cublasLtMatrixLayoutGetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                void* value, size_t bytes, size_t* written) {
    return blas::getAttribute(layout, attribute, value, bytes, written);
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* description,
                                        cublasComputeType_t compute, cudaDataType scaleType) {
    return blas::createDescription(description, {compute, scaleType});
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t description) {
    return blas::destroyDescription(description);
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t description,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void* value, size_t bytes) {
    return blas::setAttribute(description, attribute, value, bytes);
}

cublasStatus_t cublasLtMatmulDescGetAttribute(cublasLtMatmulDesc_t description,
                                              cublasLtMatmulDescAttributes_t attribute, void* value,
                                              size_t bytes, size_t* written) {
    return blas::getAttribute(description, attribute, value, bytes, written);
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
    return blas::createDescription(preference, {});
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
    return blas::destroyDescription(preference);
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t attribute,
                                                    const void* value, size_t bytes) {
    return blas::setAttribute(preference, attribute, value, bytes);
}
