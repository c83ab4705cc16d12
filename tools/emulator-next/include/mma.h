// Stands in for the CUDA Toolkit's header of the same name: WMMA, in half, bfloat16 and TF32.
#pragma once

#include "cuda_bf16.h"
#include "emulator/tensor_cores.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace detail {

using primer::emulator::Element;
using primer::emulator::Role;

template <typename T>
struct Stored {
    static_assert(sizeof(T) == 0, "the emulator supports WMMA only in half, bfloat16 and TF32");
};
template <typename T, Element which>
struct StoredAs {
    using Type = T;
    static constexpr Element element = which;
};
// clang-format off
template <> struct Stored<__half> : StoredAs<__half, Element::Half> {};
template <> struct Stored<__nv_bfloat16> : StoredAs<__nv_bfloat16, Element::Bfloat> {};
template <> struct Stored<precision::tf32> : StoredAs<float, Element::Tf32> {};
template <> struct Stored<float> : StoredAs<float, Element::Float> {};
// clang-format on

constexpr bool exists(Role role, int m, int n, int k, Element element) {
    return (k == 8 ? m == 16 && n == 16
                   : k == 16 && m * n == 256 && (m == 8 || m == 16 || m == 32)) &&
           (role == Role::Accumulator
                ? element == Element::Float || (element == Element::Half && k == 16)
                : element != Element::Float && (element == Element::Tf32) == (k == 8));
}

constexpr int valuesPerLane(Role role, int m, int n, int k, Element element) {
    return role == Role::Accumulator  ? 8
           : element == Element::Half ? 16
                                      : (role == Role::A ? m : n) * k / 32;
}

}  // namespace detail

template <typename Use, int m, int n, int k, typename T, typename Layout = void>
class fragment {
    static constexpr detail::Role kRole = std::is_same<Use, matrix_a>::value ? detail::Role::A
                                          : std::is_same<Use, matrix_b>::value
                                              ? detail::Role::B
                                              : detail::Role::Accumulator;
    static_assert(detail::exists(kRole, m, n, k, detail::Stored<T>::element),
                  "WMMA has no fragment of this shape and type");
    static_assert(std::is_void<Layout>::value == (kRole == detail::Role::Accumulator),
                  "matrix_a and matrix_b need a layout, and an accumulator takes none");

public:
    using element_type = T;
    using storage_element_type = typename detail::Stored<T>::Type;
    enum {
        num_elements = detail::valuesPerLane(kRole, m, n, k, detail::Stored<T>::element),
        num_storage_elements = num_elements
    };

    // Its values start as NaN, so that a missing fill_fragment shows in the result.
    PRIMER_INLINE fragment() { __builtin_memset(static_cast<void*>(x), 0xff, sizeof(x)); }

    PRIMER_INLINE primer::emulator::Fragment share() const {
        return {kRole, detail::Stored<T>::element,           m,           n,
                k,     const_cast<storage_element_type*>(x), num_elements};
    }

    alignas(4) storage_element_type x[num_elements];
};

template <typename Use, int m, int n, int k, typename T, typename Layout>
PRIMER_INLINE void fill_fragment(fragment<Use, m, n, k, T, Layout>& to,
                                 typename detail::Stored<T>::Type value) {
    for (auto& each : to.x) each = value;
}

template <typename Use, int m, int n, int k, typename T, typename Layout>
PRIMER_INLINE void load_matrix_sync(fragment<Use, m, n, k, T, Layout>& to,
                                    const typename detail::Stored<T>::Type* from, unsigned stride) {
    static_assert(!std::is_void<Layout>::value, "loading an accumulator needs the memory's layout");
    loadFragment(to.share(), from, stride, std::is_same<Layout, col_major>::value);
}

template <int m, int n, int k, typename T>
PRIMER_INLINE void load_matrix_sync(fragment<accumulator, m, n, k, T>& to, const T* from,
                                    unsigned stride, layout_t layout) {
    loadFragment(to.share(), from, stride, layout == mem_col_major);
}

template <int m, int n, int k, typename T>
PRIMER_INLINE void store_matrix_sync(T* to, const fragment<accumulator, m, n, k, T>& from,
                                     unsigned stride, layout_t layout) {
    storeFragment(to, from.share(), stride, layout == mem_col_major);
}

template <int m, int n, int k, typename D, typename T, typename LayoutA, typename LayoutB,
          typename C>
PRIMER_INLINE void mma_sync(fragment<accumulator, m, n, k, D>& d,
                            const fragment<matrix_a, m, n, k, T, LayoutA>& a,
                            const fragment<matrix_b, m, n, k, T, LayoutB>& b,
                            const fragment<accumulator, m, n, k, C>& c, bool saturates = false) {
    static_assert(std::is_same<T, __half>::value ||
                      (std::is_same<C, float>::value && std::is_same<D, float>::value),
                  "bfloat16 and TF32 need float accumulators");
    multiplyFragments(d.share(), a.share(), b.share(), c.share(), saturates);
}

inline float __float_to_tf32(float value) {
    return primer::emulator::roundToTf32(value);
}

}  // namespace wmma
}  // namespace nvcuda
