// D = A B + C, with the rounding of an H100's tensor cores.
#include <algorithm>

#include "engine/arithmetic/floats.hpp"
#include "engine/tensor_cores/actions.hpp"
#include "engine/tensor_cores/fragment.hpp"
#include "model/observer.hpp"

namespace primer::emulator {
namespace {

using scalar::Number;

constexpr int32_t kNoExponent = -1000;  // of zero, which takes no part in the alignment
constexpr int kKeptBits = 25;
constexpr unsigned kAtOnce = 8;  // columns

struct ProductPlan {
    // WMMA names the inputs' type only if it is not f16.
    static ptx::Type inputOf(const ptx::Opcode& opcode, size_t index) {
        return opcode.types.size() == 4 ? opcode.types[index] : *ptx::typeNamed("f16");
    }

    explicit ProductPlan(const ptx::Opcode& opcode)
        : d(opcode, Fragment::Role::Accumulator, opcode.types.front()),
          a(opcode, Fragment::Role::A, inputOf(opcode, 1)),
          b(opcode, Fragment::Role::B, inputOf(opcode, 2)),
          c(opcode, Fragment::Role::Accumulator, opcode.types.back()),
          // WMMA does TF32 in two instructions, and rounds between them.
          depth(opcode.name == "wmma" && opcode.has("tf32") ? 4 : a.columns),
          saturates(opcode.has("satfinite")) {}

    Fragment d, a, b, c;
    unsigned depth;
    bool saturates;
};

int32_t exponentIn(Number type, float value) {
    const int exponent = static_cast<int>(scalar::bitCast<uint32_t>(value) >> 23 & 0xff) - 127;
    return value == 0 ? kNoExponent : std::max(exponent, type == Number::Half ? -14 : -126);
}

// A matrix of half, bfloat16 or float.
struct Numbers {
    Numbers(const Fragment& fragment, const Fragment::Elements& elements, uint32_t floatMask) {
        const unsigned count = fragment.rows * fragment.columns;
        const Number type = fragment.type;
        uint32_t unusual = 0;
        for (unsigned index = 0; index < count; ++index) {
            const auto bits = static_cast<uint32_t>(elements[index]);
            const float value = type == Number::Half
                                    ? scalar::widenHalf(bits)
                                    : scalar::bitCast<float>(
                                          type == Number::Bfloat ? bits << 16 : bits & floatMask);
            values[index] = value;
            exponents[index] = exponentIn(type, value);
            unusual |= exponents[index] == 128 ? 1 : 0;
        }
        isFinite = unusual == 0;
    }

    double values[std::tuple_size_v<Fragment::Elements>];
    int32_t exponents[std::tuple_size_v<Fragment::Elements>];
    bool isFinite;
};

// A float result is cut off, and not rounded.
float cutOff(double sum) {
    const auto value = static_cast<float>(sum);
    const uint32_t grew = std::fabs(value) > std::fabs(sum) && std::fabs(sum) < 0x1p128 ? 1 : 0;
    return scalar::bitCast<float>(std::isnan(sum) ? scalar::kFloatNan
                                                  : scalar::bitCast<uint32_t>(value) - grew);
}

// The products are exact. All terms are lined up with the largest, cut off 25 bits below its point,
// and then added with no further loss. This works out 8 neighbours in a row of the result.
void addProducts(const ProductPlan& plan, const Numbers& a, size_t inA, const Numbers& b,
                 size_t inB, double* sums) {
    const size_t width = plan.b.columns;
    std::array<int32_t, kAtOnce> largest;
    for (unsigned j = 0; j < kAtOnce; ++j)
        largest[j] = exponentIn(plan.c.type, static_cast<float>(sums[j]));
    for (size_t i = 0; i < plan.depth; ++i) {
#pragma GCC unroll 1
        for (unsigned j = 0; j < kAtOnce; ++j)
            largest[j] =
                std::max(largest[j], a.exponents[inA + i] + b.exponents[inB + i * width + j]);
    }
    std::array<double, kAtOnce> scales;
    for (unsigned j = 0; j < kAtOnce; ++j) {
        const uint64_t exponent = 1023 + kKeptBits - std::max(largest[j], kNoExponent / 2);
        scales[j] = scalar::bitCast<double>(exponent << 52);
    }
    std::array<uint32_t, kAtOnce> products{};
    for (size_t i = 0; i < plan.depth; ++i) {
#pragma GCC unroll 1
        for (unsigned j = 0; j < kAtOnce; ++j) {
            products[j] +=
                static_cast<int32_t>(a.values[inA + i] * b.values[inB + i * width + j] * scales[j]);
        }
    }
    for (unsigned j = 0; j < kAtOnce; ++j) {
        const double start = static_cast<int32_t>(sums[j] * scales[j]);
        sums[j] = (start + static_cast<int32_t>(products[j])) / scales[j];
    }
}

// An infinity or a NaN among the terms settles the result, which can then be found the plain way.
void keepUnusualSums(const Step& step, const ProductPlan& plan, const Numbers& a, const Numbers& b,
                     const Numbers& c, double* sums) {
    const size_t width = plan.b.columns;
    const size_t depth = plan.a.columns;
    bool madeNan = false;
    for (size_t at = 0; at < plan.c.rows * width; ++at) {
        double sum = c.values[at];
        bool hadNan = std::isnan(sum);
        for (size_t i = 0; i < depth; ++i) {
            const double left = a.values[at / width * depth + i];
            const double right = b.values[i * width + at % width];
            hadNan = hadNan || std::isnan(left) || std::isnan(right);
            sum += left * right;
        }
        if (!std::isfinite(sum)) sums[at] = sum;
        madeNan = madeNan || (std::isnan(sum) && !hadNan);
    }
    if (madeNan)
        notify(&WarpObserver::noticed, Hazard{Hazard::Kind::MadeNan, step.site(), kAllLanes});
}

void multiplyFloats(const Step& step, const ProductPlan& plan, const Fragment::Elements& bitsOfA,
                    const Fragment::Elements& bitsOfB, Fragment::Elements& result) {
    constexpr uint32_t kTf32Bits = ~0x1fffU;
    const Numbers a(plan.a, bitsOfA, kTf32Bits);
    const Numbers b(plan.b, bitsOfB, kTf32Bits);
    const Numbers c(plan.c, result, ~0U);
    const size_t width = plan.b.columns;
    const size_t count = plan.c.rows * width;
    double sums[256];
    std::copy_n(c.values, count, sums);
    for (size_t first = 0; first < plan.a.columns; first += plan.depth) {
        for (size_t at = 0; first != 0 && at < count; ++at) sums[at] = cutOff(sums[at]);
        for (size_t row = 0; row < plan.c.rows; ++row) {
            for (size_t column = 0; column < width; column += kAtOnce) {
                addProducts(plan, a, row * plan.a.columns + first, b, first * width + column,
                            &sums[row * width + column]);
            }
        }
    }
    if (!a.isFinite || !b.isFinite || !c.isFinite) keepUnusualSums(step, plan, a, b, c, sums);
    if (plan.d.type == Number::Float) {
        for (size_t at = 0; at < count; ++at)
            result[at] = scalar::bitCast<uint32_t>(cutOff(sums[at]));
        return;
    }
    bool overflowed = false;
    for (size_t at = 0; at < count; ++at) {
        result[at] = narrow(Format::Half, sums[at]);
        overflowed = overflowed || ((result[at] & 0x7fff) == 0x7c00 && std::isfinite(sums[at]));
    }
    if (overflowed)
        notify(&WarpObserver::noticed, Hazard{Hazard::Kind::HalfOverflow, step.site(), kAllLanes});
}

// Integers are exact, and doubles are a chain of fused multiply-adds.
__attribute__((noinline)) void multiplyPlainly(const ProductPlan& plan, const Fragment::Elements& a,
                                               const Fragment::Elements& b,
                                               Fragment::Elements& result) {
    const auto valueOf = [](const Fragment& fragment, uint64_t bits) {
        if (fragment.type == Number::Double) return scalar::bitCast<double>(bits);
        return static_cast<double>(
            static_cast<int64_t>(scalar::extend(bits, fragment.bits, isSigned(fragment.type))));
    };
    const size_t width = plan.b.columns;
    for (size_t at = 0; at < plan.c.rows * width; ++at) {
        double sum = valueOf(plan.c, result[at]);
        for (size_t i = 0; i < plan.depth; ++i) {
            const double left = valueOf(plan.a, a[at / width * plan.depth + i]);
            const double right = valueOf(plan.b, b[i * width + at % width]);
            const double next = std::fma(left, right, sum);
            sum = std::isnan(next) ? scalar::quieted(scalar::firstNan({right, sum, left})) : next;
        }
        if (plan.d.type == Number::Double) {
            result[at] = scalar::bitCast<uint64_t>(sum);
        } else {
            const auto whole = static_cast<int64_t>(sum);
            result[at] = static_cast<uint32_t>(plan.saturates ? scalar::clampToInt(whole) : whole);
        }
    }
}

__attribute__((noinline)) const ProductPlan& productPlanFor(const Step& step) {
    return planFor<ProductPlan>(step.opcode());
}

void multiplyFragments(Step& step) {
    const ProductPlan& plan = productPlanFor(step);
    Fragment::Elements a;
    Fragment::Elements b;
    Fragment::Elements result;
    plan.a.gather(step, plan.d.registers, a);
    plan.b.gather(step, plan.d.registers + plan.a.registers, b);
    plan.c.gather(step, plan.d.registers + plan.a.registers + plan.b.registers, result);
    if (plan.d.type == Number::Half || plan.d.type == Number::Float) {
        multiplyFloats(step, plan, a, b, result);
    } else {
        multiplyPlainly(plan, a, b, result);
    }
    plan.d.scatter(step, 0, result);
}

}  // namespace

void multiplyMatrices(Step& step) {
    static const ptx::Run kRun = vectorised<multiplyFragments>();
    kRun(step);
}

}  // namespace primer::emulator
