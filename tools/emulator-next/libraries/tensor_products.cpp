// D = A B + C, with the rounding of an H100's tensor cores.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "emulator/intrinsics.h"
#include "emulator/narrow_floats.h"
#include "libraries/fragment_layout.hpp"
#include "libraries/tensor_cores.hpp"
#include "model/traffic.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {
namespace {

constexpr int16_t kNoExponent = -1000;  // of zero, which takes no part in the alignment
constexpr int kKeptBits = 25;

// A row of A or a column of B.
struct Line {
    double values[16];
    int16_t exponents[16];
};

float valueIn(const Fragment& fragment, int index) {
    if (sizeOf(fragment.element) == 2) {
        return widen(fragment.element == Element::Half ? Format::Half : Format::Bfloat,
                     static_cast<const uint16_t*>(fragment.values)[index]);
    }
    const uint32_t bits = static_cast<const uint32_t*>(fragment.values)[index];
    return bitCast<float>(fragment.element == Element::Tf32 ? bits & ~0x1fffU : bits);
}

int16_t exponentOf(float value, Element element) {
    const int exponent = static_cast<int>(bitCast<uint32_t>(value) >> 23 & 0xff) - 127;
    return value == 0 ? kNoExponent : std::max(exponent, element == Element::Half ? -14 : -126);
}

const Product& productOf(void* const* products, unsigned lane) {
    return *static_cast<const Product*>(products[lane]);
}

void gather(Line* lines, void* const* products, Fragment Product::* which) {
    const Fragment& first = productOf(products, 0).*which;
    const Places& places = placesOf(first);
    const int distinctValues = shapeOf(first).row * shapeOf(first).column / 32;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        for (int index = 0; index < distinctValues; ++index) {
            const Place place = places[lane][index];
            const float value = valueIn(productOf(products, lane).*which, index);
            Line& line = lines[first.role == Role::A ? place.row : place.column];
            const int along = first.role == Role::A ? place.column : place.row;
            line.values[along] = value;
            line.exponents[along] = exponentOf(value, first.element);
        }
    }
}

// The products are exact. All terms are lined up with the largest, cut off 25 bits below its
// point, and then added with no further loss.
template <int first, int end>
double dotProduct(const Line& a, const Line& b, float start, Element element) {
    int16_t largest = exponentOf(start, element);
    for (int i = first; i < end; ++i)
        largest = std::max<int16_t>(largest, a.exponents[i] + b.exponents[i]);
    if (largest < kNoExponent / 2) largest = 0;
    const auto scale = bitCast<double>(static_cast<uint64_t>(1023 + kKeptBits - largest) << 52);
    double plainSum = start;
    for (int i = first; i < end; ++i) plainSum += a.values[i] * b.values[i];
    if (!std::isfinite(plainSum)) return plainSum;
    int64_t sum = static_cast<int32_t>(start * scale);
    for (int i = first; i < end; ++i)
        sum += static_cast<int32_t>(a.values[i] * b.values[i] * scale);
    return static_cast<double>(sum) / scale;
}

float cutOff(double sum) {
    if (std::isnan(sum)) return bitCast<float>(0x7fffffff);
    const auto value = static_cast<float>(sum);
    const bool grew = std::fabs(value) > std::fabs(sum) && std::fabs(sum) < 0x1p128;
    return bitCast<float>(bitCast<uint32_t>(value) - (grew ? 1 : 0));
}

double sumOf(const Product& product, const Line& a, const Line& b, float start) {
    const Element element = product.c.element;
    if (product.a.k == 16) return dotProduct<0, 16>(a, b, start, element);
    // WMMA does TF32 in two instructions, and rounds between them.
    if (product.a.n == 16)
        return dotProduct<4, 8>(a, b, cutOff(dotProduct<0, 4>(a, b, start, element)), element);
    return dotProduct<0, 8>(a, b, start, element);
}

// A float result is cut off, where a half result is rounded to the nearest.
void setValue(const Fragment& fragment, int index, double sum, bool saturates) {
    const bool isHalf = fragment.element == Element::Half;
    const double largest = isHalf ? 65504 : FLT_MAX;
    if (saturates) sum = std::isnan(sum) ? 0 : std::clamp(sum, -largest, largest);
    if (isHalf) {
        static_cast<uint16_t*>(fragment.values)[index] = narrow(Format::Half, sum);
    } else {
        static_cast<float*>(fragment.values)[index] = cutOff(sum);
    }
}

}  // namespace

void multiply(const Product& own, const Origin& origin) {
    requireKernel(origin);
    void* const* products = meetWholeWarp(origin.function, &own, origin.site);
    if (products == nullptr) return;
    const Unwatched unwatched;
    if (isObserved()) ++traffic.tensorProducts;
    static thread_local Line rows[32];
    static thread_local Line columns[32];
    gather(rows, products, &Product::a);
    gather(columns, products, &Product::b);
    const Places& places = placesOf(own.d);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        const Product& product = productOf(products, lane);
        for (int index = 0; index < own.d.count; ++index) {
            const Place place = places[lane][index];
            const double sum =
                sumOf(own, rows[place.row], columns[place.column], valueIn(product.c, index));
            setValue(product.d, index, sum, own.saturates);
        }
    }
}

void multiplyFragments(Fragment d, Fragment a, Fragment b, Fragment c, bool saturates) {
    multiply({d, a, b, c, saturates}, PRIMER_ORIGIN("mma_sync"));
}

}  // namespace primer::emulator
