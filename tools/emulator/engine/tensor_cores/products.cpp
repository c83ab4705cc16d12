// D = A B + C, with the rounding of an H100's tensor cores.
#include <algorithm>

#include "engine/actions.hpp"
#include "engine/arithmetic/floats.hpp"
#include "engine/tensor_cores/fragment.hpp"

namespace primer::emulator {
namespace {

using scalar::Number;

constexpr int32_t kNoExponent = -1000;  // of zero, which takes no part in the alignment
constexpr int kKeptBits = 25;
constexpr unsigned kAtOnce = 8;  // columns

struct ProductPlan {
    // WMMA names the inputs' type only if it is not f16.
    static ptx::Type inputOf(const ptx::Opcode& opcode, size_t index) {
        return opcode.types.size() == 4 ? opcode.types[index]
                                        : ptx::Type{"f16", ptx::Type::Kind::Float, 16};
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

int32_t exponentIn(Number type, double value) {
    const auto high = static_cast<int32_t>(scalar::bitCast<uint64_t>(value) >> 32 & 0x7fffffff);
    return high == 0 ? kNoExponent
                     : std::max((high >> 20) - 1023, type == Number::Half ? -14 : -126);
}

// Row after row. A double holds a value of any of the types.
struct Matrix {
    Matrix(const Step& step, const Fragment& fragment, size_t first, uint32_t floatMask = ~0U)
        : count(fragment.places.size()) {
        Fragment::Elements elements;
        fragment.gather(step, first, elements);
        const auto decodeAll = [&](auto zero, auto decode) {
            const auto* bits = reinterpret_cast<const decltype(zero)*>(&elements);
            for (size_t i = 0; i < count; ++i) values[i] = decode(bits[i]);
        };
        using scalar::bitCast;
        const Number type = fragment.type;
        if (type == Number::Half)
            decodeAll(uint16_t{}, [](uint32_t a) { return scalar::widenHalf(a); });
        if (type == Number::Bfloat)
            decodeAll(uint16_t{}, [](uint32_t a) { return bitCast<float>(a << 16); });
        if (type == Number::Float)
            decodeAll(0U, [=](uint32_t a) { return bitCast<float>(a & floatMask); });
        const auto same = [](auto a) { return a; };
        if (type == Number::Double) decodeAll(0.0, same);
        if (type == Number::S32) decodeAll(0, same);
        if (type == Number::S8) decodeAll(int8_t{}, same);
        if (type == Number::U8) decodeAll(uint8_t{}, same);
        int32_t largest = 0;
        for (size_t i = 0; i < count; ++i) {
            exponents[i] = exponentIn(type, values[i]);
            largest = std::max(largest, exponents[i]);
        }
        isFinite = largest < 1024;
    }

    bool hasNan() const {
        return std::any_of(values, values + count, [](double a) { return std::isnan(a); });
    }

    size_t count;
    double values[512];
    int32_t exponents[512];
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
void addProducts(const ProductPlan& plan, const Matrix& a, size_t inA, const Matrix& b, size_t inB,
                 double* sums) {
    const size_t width = plan.b.columns;
    std::array<int32_t, kAtOnce> largest;
    for (unsigned j = 0; j < kAtOnce; ++j) largest[j] = exponentIn(plan.c.type, sums[j]);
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

// A chain of fused multiply-adds. It is right for doubles and exact for integers. For the other
// types, it is right when an infinity or a NaN is among the terms.
__attribute__((noinline)) double plainSum(const ProductPlan& plan, const Matrix& a, const Matrix& b,
                                          double sum, size_t at) {
    const size_t width = plan.b.columns;
    const size_t depth = plan.a.columns;
    for (size_t i = 0; i < depth; ++i) {
        const double left = a.values[at / width * depth + i];
        const double right = b.values[i * width + at % width];
        const double next =
            plan.d.type == Number::Double ? std::fma(left, right, sum) : left * right + sum;
        sum = std::isnan(next) ? scalar::quieted(scalar::firstNan({right, sum, left})) : next;
    }
    return sum;
}

void multiplyFragments(Step& step) {
    constexpr uint32_t kTf32Bits = ~0x1fffU;
    const auto& plan = planFor<ProductPlan>(step.opcode());
    const Matrix a(step, plan.a, plan.d.registers, kTf32Bits);
    const Matrix b(step, plan.b, plan.d.registers + plan.a.registers, kTf32Bits);
    const Matrix c(step, plan.c, plan.d.registers + plan.a.registers + plan.b.registers);
    const Number type = plan.d.type;
    const bool isAligned = type == Number::Half || type == Number::Float;
    const size_t width = plan.b.columns;
    double sums[256];
    std::copy_n(c.values, c.count, sums);
    for (size_t first = 0; isAligned && first < plan.a.columns; first += plan.depth) {
        for (size_t at = 0; first != 0 && at < c.count; ++at) sums[at] = cutOff(sums[at]);
        for (size_t row = 0; row < plan.c.rows; ++row) {
            for (size_t column = 0; column < width; column += kAtOnce) {
                addProducts(plan, a, row * plan.a.columns + first, b, first * width + column,
                            &sums[row * width + column]);
            }
        }
    }
    const auto notice = [&](Hazard::Kind kind) {
        notify(&WarpObserver::noticed, Hazard{kind, step.site(), kAllLanes});
    };
    if (!isAligned || !a.isFinite || !b.isFinite || !c.isFinite) {
        bool isAnyNan = false;
        for (size_t at = 0; at < c.count; ++at) {
            const double sum = plainSum(plan, a, b, c.values[at], at);
            if (!isAligned || !std::isfinite(sum)) sums[at] = sum;
            isAnyNan = isAnyNan || std::isnan(sum);
        }
        if (isAnyNan && !a.hasNan() && !b.hasNan() && !c.hasNan()) notice(Hazard::Kind::MadeNan);
    }
    const auto overflows = [](double sum) { return std::isfinite(sum) && std::fabs(sum) >= 65520; };
    if (type == Number::Half && std::any_of(sums, sums + c.count, overflows))
        notice(Hazard::Kind::HalfOverflow);

    Fragment::Elements d;
    const auto encodeAll = [&](auto encode) {
        auto* to = reinterpret_cast<decltype(encode(0.0))*>(&d);
        for (size_t at = 0; at < c.count; ++at) to[at] = encode(sums[at]);
    };
    if (type == Number::Half) encodeAll([](double sum) { return narrow(Format::Half, sum); });
    if (type == Number::Float) encodeAll([](double sum) { return cutOff(sum); });
    if (type == Number::Double) encodeAll([](double sum) { return sum; });
    if (type == Number::S32) {
        encodeAll([&](int64_t sum) {
            return plan.saturates ? scalar::clampToInt(sum) : static_cast<int32_t>(sum);
        });
    }
    plan.d.scatter(step, 0, d);
}

}  // namespace

void multiplyMatrices(Step& step) {
    static const ptx::Run kRun = vectorised<multiplyFragments>();
    kRun(step);
}

}  // namespace primer::emulator
