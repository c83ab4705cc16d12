// D = A B + C, with the rounding of an H100's tensor cores.
#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "emulator/narrow_floats.h"
#include "libraries/fragment_layout.hpp"
#include "libraries/tensor_cores.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {
namespace {

constexpr int kNoExponent = -1000;  // of zero, which takes no part in the alignment
constexpr int kKeptBits = 25;

struct Number {
    double value;
    int exponent;
};

using Matrix = std::array<std::array<Number, 32>, 32>;

Number numberOf(float value, Element element) {
    if (value == 0 || !std::isfinite(value)) return {value, kNoExponent};
    return {value, std::max(std::ilogb(value), element == Element::Half ? -14 : -126)};
}

Number numberIn(const Fragment& fragment, int index) {
    float value = 0;
    if (sizeOf(fragment.element) == 2) {
        value = widen(fragment.element == Element::Half ? Format::Half : Format::Bfloat,
                      static_cast<const unsigned short*>(fragment.values)[index]);
    } else {
        uint32_t bits = static_cast<const uint32_t*>(fragment.values)[index];
        if (fragment.element == Element::Tf32) bits &= ~0x1fffU;
        std::memcpy(&value, &bits, sizeof(value));
    }
    return numberOf(value, fragment.element);
}

void gather(Matrix& matrix, void* const* products, Fragment Product::* which) {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        const Fragment& fragment = static_cast<const Product*>(products[lane])->*which;
        const Place shape = shapeOf(fragment);
        for (int index = 0; index < shape.row * shape.column / 32; ++index) {
            const Place place = placeOf(fragment, static_cast<int>(lane), index);
            matrix[place.row][place.column] = numberIn(fragment, index);
        }
    }
}

// The products are exact. All terms are lined up with the largest, cut off 25 bits below its
// point, and then added with no further loss.
double dotProduct(const Matrix& a, const Matrix& b, Number start, Place place, int first, int end) {
    int largest = start.exponent;
    double plainSum = start.value;
    for (int i = first; i < end; ++i) {
        const Number& left = a[place.row][i];
        const Number& right = b[i][place.column];
        largest = std::max(largest, left.exponent + right.exponent);
        plainSum += left.value * right.value;
    }
    if (!std::isfinite(plainSum)) return plainSum;
    if (largest < kNoExponent / 2) return 0;
    const double scale = std::ldexp(1, kKeptBits - largest);
    auto sum = static_cast<int64_t>(start.value * scale);
    for (int i = first; i < end; ++i)
        sum += static_cast<int64_t>(a[place.row][i].value * b[i][place.column].value * scale);
    return static_cast<double>(sum) / scale;
}

float cutOff(double sum) {
    if (std::isnan(sum)) return widen(Format::Half, 0x7fff);
    const auto value = static_cast<float>(sum);
    const bool grew = std::fabs(value) > std::fabs(sum) && std::fabs(sum) < 0x1p128;
    return grew ? std::nextafter(value, 0.0F) : value;
}

// A float result is cut off, where a half result is rounded to the nearest.
void setValue(const Fragment& fragment, int index, double sum, bool saturates) {
    const bool isHalf = fragment.element == Element::Half;
    const double largest = isHalf ? 65504 : FLT_MAX;
    if (saturates) sum = std::isnan(sum) ? 0 : std::clamp(sum, -largest, largest);
    if (isHalf) {
        static_cast<unsigned short*>(fragment.values)[index] = narrow(Format::Half, sum);
        return;
    }
    static_cast<float*>(fragment.values)[index] = cutOff(sum);
}

}  // namespace

void multiply(const Product& own, const Origin& origin) {
    requireKernel(origin);
    void* const* products = meetWholeWarp(origin.function, &own, origin.site);
    if (products == nullptr) return;
    const Unwatched unwatched;
    static thread_local Matrix a;
    static thread_local Matrix b;
    static thread_local Matrix c;
    gather(a, products, &Product::a);
    gather(b, products, &Product::b);
    gather(c, products, &Product::c);
    // WMMA does TF32 in two instructions, and rounds between them.
    const int split = own.a.element == Element::Tf32 && own.a.n == 16 ? 4 : 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        const Fragment& d = static_cast<const Product*>(products[lane])->d;
        for (int index = 0; index < d.count; ++index) {
            const Place place = placeOf(d, static_cast<int>(lane), index);
            Number start = c[place.row][place.column];
            if (split > 0)
                start = numberOf(cutOff(dotProduct(a, b, start, place, 0, split)), Element::Float);
            setValue(d, index, dotProduct(a, b, start, place, split, d.k), own.saturates);
        }
    }
}

void multiplyFragments(Fragment d, Fragment a, Fragment b, Fragment c, bool saturates) {
    multiply({d, a, b, c, saturates}, PRIMER_ORIGIN("mma_sync"));
}

}  // namespace primer::emulator
