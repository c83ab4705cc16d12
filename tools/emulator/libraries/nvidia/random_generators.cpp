// cuRAND's host API.
#include <curand.h>

#include <array>
#include <cmath>

#include "emulator/random_numbers.h"
#include "libraries/nvidia/library_call.hpp"

using namespace primer::emulator;

namespace {

enum class Distribution { Bits, Uniform, UniformDouble, Normal, NormalDouble };

size_t numbersPerDraw(Distribution distribution) {
    return distribution >= Distribution::Normal ? 2 : 1;
}

// The next number, or the next pair. A double holds each of them exactly.
template <typename Engine>
double2 draw(Engine& engine, Distribution distribution) {
    if (distribution == Distribution::Bits) return {static_cast<double>(nextWord(engine)), 0};
    if (distribution == Distribution::Uniform) return {uniformFloat(nextWord(engine)), 0};
    if (distribution == Distribution::UniformDouble) return {nextUniformDouble(engine), 0};
    if (distribution == Distribution::NormalDouble) return nextNormalDoubles(engine);
    const float2 pair = nextNormalFloats(engine);
    return {pair.x, pair.y};
}

// cuRAND runs many subsequences side by side, here called lanes, and takes numbers from each in
// turn. Every lane has had the same number of turns, but those before `turn` have had one more.
template <typename Engine>
std::vector<Engine> enginesAt(Engine first, size_t lanes, uint64_t turn, unsigned wordsPerTurn) {
    std::vector<Engine> engines{skipped(first, 0, turn / lanes * wordsPerTurn)};
    while (engines.size() < lanes) engines.push_back(skipped(engines.back(), 1, 0));
    for (size_t lane = 0; lane < turn % lanes; ++lane)
        engines[lane] = skipped(engines[lane], 0, wordsPerTurn);
    return engines;
}

// Gives `count` numbers to `take`, from a position on.
using TakeNumber = std::function<void(double)>;
using RandomLanes =
    std::function<void(uint64_t position, Distribution, size_t count, const TakeNumber& take)>;

// As they are once the numbers before `start` have been taken. A lane's turn gives one number, or
// one pair, and counts as one position.
RandomLanes xorwowLanes(uint64_t seed, uint64_t start) {
    return [lanes = enginesAt(seededXorwow(seed), 4096, start, 1)](
               uint64_t position, Distribution kind, size_t count, const TakeNumber& take) mutable {
        for (; count > 0; count -= numbersPerDraw(kind)) {
            const double2 numbers = draw(lanes[position++ % lanes.size()], kind);
            take(numbers.x);
            if (numbersPerDraw(kind) == 2) take(numbers.y);
        }
    };
}

// A lane's turn gives four numbers. It moves on only when the last of them is taken.
RandomLanes philoxLanes(uint64_t seed, uint64_t start) {
    return [lanes = enginesAt(seededPhilox(seed), 65536, start / 4, 4)](
               uint64_t position, Distribution kind, size_t count, const TakeNumber& take) mutable {
        while (count > 0) {
            Philox& lane = lanes[position / 4 % lanes.size()];
            Philox engine = lane;
            std::array<double, 4> numbers{};
            for (size_t at = 0; at < 4; at += numbersPerDraw(kind)) {
                const double2 drawn = draw(engine, kind);
                numbers[at] = drawn.x;
                if (numbersPerDraw(kind) == 2) numbers[at + 1] = drawn.y;
            }
            for (size_t at = position % 4; at < 4 && count > 0; ++at, ++position, --count)
                take(numbers[at]);
            if (position % 4 == 0) lane = engine;
        }
    };
}

struct Generator {
    bool isPhilox;  // or else XORWOW
    bool isOnHost;
    cudaStream_t stream = nullptr;
    uint64_t seed = 0;
    uint64_t position = 0;
    bool hasMovedSinceOffset = false;
    std::shared_ptr<RandomLanes> lanes{};  // null until they are needed, and after a new setting
};

Handles<curandGenerator_t, Generator, LibraryStatus> liveGenerators{
    "generator", "curandCreateGenerator", PRIMER_STATUS(CURAND_STATUS_NOT_INITIALIZED)};

curandStatus_t serveGenerator(curandGenerator_t handle,
                              const std::function<void(LibraryCall&, Generator&)>& body,
                              Caller caller = PRIMER_CALLER) {
    LibraryCall call(caller);
    const auto withGenerator = [&] { body(call, liveGenerators.at(handle)); };
    return curandStatus_t(call.run(withGenerator, PRIMER_STATUS(CURAND_STATUS_LAUNCH_FAILURE)));
}

curandStatus_t createGenerator(curandGenerator_t* result, curandRngType_t type, bool isOnHost,
                               Caller caller = PRIMER_CALLER) {
    LibraryCall call(caller);
    const auto create = [&] {
        if (type == CURAND_RNG_PSEUDO_MRG32K3A) call.refuseMissingFeature("the MRG32k3a generator");
        if (type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937)
            call.refuseMissingFeature("the Mersenne Twister generators");
        if (type >= CURAND_RNG_QUASI_DEFAULT && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64)
            call.refuseMissingFeature("the Sobol generators");
        const bool isPhilox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
        require(isPhilox || type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_PSEUDO_XORWOW,
                PRIMER_STATUS(CURAND_STATUS_TYPE_ERROR), "There is no such generator.",
                "pass CURAND_RNG_PSEUDO_DEFAULT.");
        call.store(result, liveGenerators.add({isPhilox, isOnHost}));
    };
    return curandStatus_t(call.run(create, PRIMER_STATUS(CURAND_STATUS_INITIALIZATION_FAILED)));
}

void prepareLanes(const LibraryCall& call, Generator& state) {
    if (state.lanes) return;
    // NVIDIA's XORWOW goes on from the same position. Its Philox follows no documented rule.
    if (state.isPhilox && state.hasMovedSinceOffset) {
        call.refuseMissingFeature(
            "seeding a used Philox generator again without a call of curandSetGeneratorOffset");
    }
    const auto lanesAt = state.isPhilox ? philoxLanes : xorwowLanes;
    state.lanes = std::make_shared<RandomLanes>(lanesAt(state.seed, state.position));
}

// `shape` turns a number of the distribution into an element of the output.
template <typename T, typename Shape>
curandStatus_t generate(curandGenerator_t generator, Distribution distribution, T* output,
                        size_t count, Shape shape, Caller caller = PRIMER_CALLER) {
    const auto body = [&](LibraryCall& call, Generator& state) {
        const size_t perPosition = state.isPhilox ? 1 : numbersPerDraw(distribution);
        require(count % perPosition == 0, PRIMER_STATUS(CURAND_STATUS_LENGTH_NOT_MULTIPLE),
                "Normal numbers come in pairs, but the count is odd.",
                "round the count and the allocation up to an even number.");
        if (count == 0) return;
        prepareLanes(call, state);
        const auto fill = [=, lanes = state.lanes, position = state.position] {
            auto* next = reinterpret_cast<T*>(contentsAt(output));
            (*lanes)(position, distribution, count,
                     [&](double number) { *next++ = shape(static_cast<T>(number)); });
        };
        const size_t bytes = count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T);
        if (state.isOnHost) {
            call.useOnHost(
                "outputPtr", output, bytes, Access::Kind::Write,
                "create the generator with curandCreateGenerator, or pass a host array.");
            fill();
        } else {
            call.writes("outputPtr", {rowsAt(output), {bytes}});
            call.submitWork(state.stream, fill);
        }
        state.position += count / perPosition;
        state.hasMovedSinceOffset = true;
    };
    return serveGenerator(generator, body, caller);
}

constexpr auto kUnchanged = [](auto number) { return number; };

}  // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
    return createGenerator(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
    return createGenerator(generator, type, true);
}

// A real generator frees its states, and so waits as cudaFree does.
curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    return serveGenerator(generator, [&](Call& call, Generator state) {
        liveGenerators.remove(generator);
        if (!state.isOnHost) Call::waitForAllOn(call.device);
    });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    return serveGenerator(generator, [&](Call&, Generator& state) { state.stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
    return serveGenerator(generator, [&](Call&, Generator& state) {
        if (std::exchange(state.seed, seed) != seed) state.lanes.reset();
    });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    return serveGenerator(generator, [&](Call&, Generator& state) {
        state = {state.isPhilox, state.isOnHost, state.stream, state.seed, offset};
    });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
    return serveGenerator(generator, [&](LibraryCall& call, Generator& state) {
        if (ordering == CURAND_ORDERING_PSEUDO_SEEDED || ordering == CURAND_ORDERING_PSEUDO_DYNAMIC)
            call.refuseMissingFeature("the seeded and dynamic orderings");
        require(
            ordering >= CURAND_ORDERING_PSEUDO_BEST && ordering <= CURAND_ORDERING_PSEUDO_LEGACY,
            PRIMER_STATUS(CURAND_STATUS_OUT_OF_RANGE), "This generator has no such ordering.",
            "pass CURAND_ORDERING_PSEUDO_DEFAULT.");
        state.lanes.reset();
    });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
    return serveGenerator(generator, [](Call&, Generator& state) { state.lanes.reset(); });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t count) {
    return generate(generator, Distribution::Bits, output, count, kUnchanged);
}

// `Double` is that word, or nothing for float.
// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define PRIMER_GENERATE(T, Double)                                                                                           \
    curandStatus_t curandGenerateUniform##Double(curandGenerator_t generator, T* output, size_t count) {                     \
        return generate(generator, Distribution::Uniform##Double, output, count, kUnchanged);                                \
    }                                                                                                                        \
    curandStatus_t curandGenerateNormal##Double(curandGenerator_t generator, T* output, size_t count, T mean, T deviation) { \
        const auto shape = [=](T normal) { return std::fma(normal, deviation, mean); };                                      \
        return generate(generator, Distribution::Normal##Double, output, count, shape);                                      \
    }                                                                                                                        \
    curandStatus_t curandGenerateLogNormal##Double(curandGenerator_t generator, T* output, size_t count, T mean, T deviation) { \
        const auto shape = [=](T normal) { return std::exp(std::fma(normal, deviation, mean)); };                            \
        return generate(generator, Distribution::Normal##Double, output, count, shape);                                      \
    }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
PRIMER_GENERATE(float, )
PRIMER_GENERATE(double, Double)
