// Stands in for the CUDA Toolkit's header of the same name: random numbers in device code.
#pragma once

#include <curand.h>

#include "emulator/random_numbers.h"

#define CURAND_KERNEL_H_

// Programs declare these ahead as structs. Their sizes are the real ones, 48 and 64 bytes.
#define PRIMER_RANDOM_STATE(Name, Engine)            \
    struct Name {                                    \
        ::primer::emulator::Engine engine;           \
        ::primer::emulator::Spare kindOfSpareFloat;  \
        ::primer::emulator::Spare kindOfSpareDouble; \
        float spareFloat;                            \
        double spareDouble;                          \
    };                                               \
    using Name##_t = Name;
PRIMER_RANDOM_STATE(curandStateXORWOW, Xorwow)
PRIMER_RANDOM_STATE(curandStatePhilox4_32_10, Philox)
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;

// What both generators offer.
// clang-format off
#define PRIMER_RANDOM_FUNCTIONS(State, seeded)                                                     \
    PRIMER_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,        \
                                   unsigned long long offset, State* state) {                      \
        const State fresh = {skipped(::primer::emulator::seeded(seed), subsequence, offset), {}, {}, 0, 0}; \
        *state = fresh;                                                                            \
    }                                                                                              \
    PRIMER_DEVICE void skipahead(unsigned long long steps, State* state) {                         \
        state->engine = skipped(state->engine, 0, steps);                                          \
    }                                                                                              \
    PRIMER_DEVICE void skipahead_sequence(unsigned long long subsequences, State* state) {         \
        state->engine = skipped(state->engine, subsequences, 0);                                   \
    }                                                                                              \
    PRIMER_DEVICE unsigned curand(State* state) { return nextWord(state->engine); }                \
    PRIMER_DEVICE float curand_uniform(State* state) {                                             \
        return ::primer::emulator::uniformFloat(curand(state));                                    \
    }                                                                                              \
    PRIMER_DEVICE float2 curand_normal2(State* state) { return nextNormalFloats(state->engine); }  \
    PRIMER_DEVICE double2 curand_normal2_double(State* state) { return nextNormalDoubles(state->engine); } \
    PRIMER_NORMAL_FUNCTIONS(State, float, Float, , expf)                                           \
    PRIMER_NORMAL_FUNCTIONS(State, double, Double, _double, exp)

// Normal numbers come in pairs, so a state keeps the second for the next call of the same kind.
#define PRIMER_NORMAL_FUNCTIONS(State, Real, Name, suffix, exponential)                            \
    PRIMER_DEVICE Real##2 curand_log_normal2##suffix(State* state, Real mean, Real deviation) {    \
        const Real##2 pair = curand_normal2##suffix(state);                                        \
        return {exponential(mean + deviation * pair.x), exponential(mean + deviation * pair.y)};   \
    }                                                                                              \
    PRIMER_DEVICE Real curand_normal##suffix(State* state) {                                       \
        PRIMER_SPARE_OR_NEW(Real, Name, Normal, curand_normal2##suffix(state))                     \
    }                                                                                              \
    PRIMER_DEVICE Real curand_log_normal##suffix(State* state, Real mean, Real deviation) {        \
        PRIMER_SPARE_OR_NEW(Real, Name, LogNormal, curand_log_normal2##suffix(state, mean, deviation)) \
    }
#define PRIMER_SPARE_OR_NEW(Real, Name, Kind, newPair)                                             \
    if (state->kindOfSpare##Name == ::primer::emulator::Spare::Kind) {                             \
        state->kindOfSpare##Name = ::primer::emulator::Spare::None;                                \
        return state->spare##Name;                                                                 \
    }                                                                                              \
    const Real##2 pair = newPair;                                                                  \
    state->kindOfSpare##Name = ::primer::emulator::Spare::Kind;                                    \
    state->spare##Name = pair.y;                                                                   \
    return pair.x;
// clang-format on
PRIMER_RANDOM_FUNCTIONS(curandStateXORWOW, seededXorwow)
PRIMER_RANDOM_FUNCTIONS(curandStatePhilox4_32_10, seededPhilox)

PRIMER_DEVICE double curand_uniform_double(curandStateXORWOW* state) {
    return nextUniformDouble(state->engine);
}

// Unlike every other double, this one has only 32 random bits.
PRIMER_DEVICE double curand_uniform_double(curandStatePhilox4_32_10* state) {
    return ::primer::emulator::uniformDouble(curand(state));
}

// Philox alone has the wider forms. A list in braces is worked out from left to right.

PRIMER_DEVICE uint4 curand4(curandStatePhilox4_32_10* state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}

PRIMER_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10* state) {
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
            curand_uniform(state)};
}

PRIMER_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
    return {nextUniformDouble(state->engine), nextUniformDouble(state->engine)};
}

// clang-format off
#define PRIMER_TWO_PAIRS(Real, name, parameters, pair)                  \
    PRIMER_DEVICE Real##4 name parameters {                             \
        const Real##2 first = pair, second = pair;                      \
        return {first.x, first.y, second.x, second.y};                  \
    }
PRIMER_TWO_PAIRS(double, curand_uniform4_double, (curandStatePhilox4_32_10* state), curand_uniform2_double(state))
PRIMER_TWO_PAIRS(float, curand_normal4, (curandStatePhilox4_32_10* state), curand_normal2(state))
PRIMER_TWO_PAIRS(double, curand_normal4_double, (curandStatePhilox4_32_10* state), curand_normal2_double(state))
PRIMER_TWO_PAIRS(float, curand_log_normal4, (curandStatePhilox4_32_10* state, float mean, float deviation),
                 curand_log_normal2(state, mean, deviation))
PRIMER_TWO_PAIRS(double, curand_log_normal4_double, (curandStatePhilox4_32_10* state, double mean, double deviation),
                 curand_log_normal2_double(state, mean, deviation))
// clang-format on
