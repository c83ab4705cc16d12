// cuRAND's host API.
#include <curand.h>

#include <cmath>
#include <map>

#include "api/transfers.hpp"
#include "libraries/nvidia/library_call.hpp"
#include "libraries/nvidia/random_lanes.hpp"
#include "libraries/nvidia/routine_builder.hpp"

using namespace primer::emulator;

struct curandGenerator_st {  // NOLINT(readability-identifier-naming)
    RandomEngine engine;
    bool isOnHost;
    cudaStream_t stream = nullptr;
    uint64_t seed = 0;
    uint64_t position = 0;
    bool hasMovedSinceOffset = false;
    std::shared_ptr<RandomLanes> lanes{};  // null until they are needed, and after a new setting
};

namespace {

using Generator = curandGenerator_st;

// Never destroyed, because programs destroy generators in their own static destructors.
std::map<curandGenerator_t, std::unique_ptr<Generator>>& liveGenerators() {
    static auto& generators = *new std::map<curandGenerator_t, std::unique_ptr<Generator>>;
    return generators;
}

curandStatus_t serveGenerator(curandGenerator_t generator, const std::function<void(Call&)>& body,
                              Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto withGenerator = [&](Call& call) {
        if (liveGenerators().count(generator) == 0) {
            throw LibraryRefusal{PRIMER_STATUS(CURAND_STATUS_NOT_INITIALIZED),
                                 "The generator was never created, or has been destroyed.",
                                 "call curandCreateGenerator first."};
        }
        body(call);
    };
    return static_cast<curandStatus_t>(
        serveLibrary(withGenerator, PRIMER_STATUS(CURAND_STATUS_LAUNCH_FAILURE), caller));
}

RandomEngine engineOf(const Call& call, curandRngType_t type) {
    switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW:
        return RandomEngine::Xorwow;
    case CURAND_RNG_PSEUDO_PHILOX4_32_10:
        return RandomEngine::Philox;
    case CURAND_RNG_PSEUDO_MRG32K3A:
        refuseMissingFeature(call, "the MRG32k3a generator");
    case CURAND_RNG_PSEUDO_MTGP32:
    case CURAND_RNG_PSEUDO_MT19937:
        refuseMissingFeature(call, "the Mersenne Twister generators");
    case CURAND_RNG_QUASI_DEFAULT:
    case CURAND_RNG_QUASI_SOBOL32:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
    case CURAND_RNG_QUASI_SOBOL64:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
        refuseMissingFeature(call, "the Sobol generators");
    }
    throw LibraryRefusal{PRIMER_STATUS(CURAND_STATUS_TYPE_ERROR), "There is no such generator.",
                         "pass CURAND_RNG_PSEUDO_DEFAULT."};
}

curandStatus_t createGenerator(curandGenerator_t* result, curandRngType_t type, bool isOnHost,
                               Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto create = [&](Call& call) {
        auto generator = std::make_unique<Generator>(Generator{engineOf(call, type), isOnHost});
        call.store(result, generator.get());
        liveGenerators()[*result] = std::move(generator);
    };
    return static_cast<curandStatus_t>(
        serveLibrary(create, PRIMER_STATUS(CURAND_STATUS_INITIALIZATION_FAILED), caller));
}

void prepareLanes(const Call& call, Generator& generator) {
    if (generator.lanes) return;
    // NVIDIA's XORWOW goes on from the same position. Its Philox follows no documented rule.
    if (generator.engine == RandomEngine::Philox && generator.hasMovedSinceOffset) {
        refuseMissingFeature(call,
                             "seeding a used Philox generator again without a call of "
                             "curandSetGeneratorOffset");
    }
    generator.lanes = lanesAt(generator.engine, generator.seed, generator.position);
}

// `shape` turns a number of the distribution into an element of the output.
template <typename T, typename Shape>
curandStatus_t generate(curandGenerator_t generator, Distribution distribution, T* output,
                        size_t count, Shape shape, Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto body = [&](Call& call) {
        const size_t perPosition = numbersPerPosition(generator->engine, distribution);
        if (count % perPosition != 0) {
            throw LibraryRefusal{PRIMER_STATUS(CURAND_STATUS_LENGTH_NOT_MULTIPLE),
                                 "Normal numbers come in pairs, but the count is odd.",
                                 "round the count and the allocation up to an even number."};
        }
        if (count == 0) return;
        prepareLanes(call, *generator);
        const auto fill = [=, lanes = generator->lanes, position = generator->position] {
            T* next = output;
            lanes->generate(position, distribution, count,
                            [&](double number) { *next++ = shape(static_cast<T>(number)); });
        };
        const size_t bytes = count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T);
        if (generator->isOnHost) {
            useOnHost(call, "outputPtr", output, bytes, Access::Kind::Write,
                      "create the generator with curandCreateGenerator, or pass a host array.");
            fill();
        } else {
            RoutineBuilder routine(call);
            routine.writes("outputPtr", {rowsAt(output), {bytes}});
            routine.submit(generator->stream, fill);
        }
        generator->position += count / perPosition;
        generator->hasMovedSinceOffset = true;
    };
    return serveGenerator(generator, body, caller);
}

constexpr auto kUnchanged = [](auto number) { return number; };

template <typename Real>
auto scaledTo(Real mean, Real deviation) {
    return [=](Real normal) { return std::fma(normal, deviation, mean); };
}

template <typename Real>
auto logScaledTo(Real mean, Real deviation) {
    return [=](Real normal) { return std::exp(std::fma(normal, deviation, mean)); };
}

}  // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
    return createGenerator(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
    return createGenerator(generator, type, true);
}

// A real generator frees its states, and so waits as cudaFree does.
curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    return serveGenerator(generator, [&](Call& call) {
        const bool isOnHost = generator->isOnHost;
        liveGenerators().erase(generator);
        if (!isOnHost) Call::waitForAllOn(call.device);
    });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    return serveGenerator(generator, [&](Call& /*call*/) { generator->stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
    return serveGenerator(generator, [&](Call& /*call*/) {
        if (seed != generator->seed) generator->lanes.reset();
        generator->seed = seed;
    });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    return serveGenerator(generator, [&](Call& /*call*/) {
        generator->position = offset;
        generator->hasMovedSinceOffset = false;
        generator->lanes.reset();
    });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
    return serveGenerator(generator, [&](Call& call) {
        if (ordering == CURAND_ORDERING_PSEUDO_SEEDED || ordering == CURAND_ORDERING_PSEUDO_DYNAMIC)
            refuseMissingFeature(call, "the seeded and dynamic orderings");
        if (ordering < CURAND_ORDERING_PSEUDO_BEST || ordering > CURAND_ORDERING_PSEUDO_LEGACY) {
            throw LibraryRefusal{PRIMER_STATUS(CURAND_STATUS_OUT_OF_RANGE),
                                 "This generator has no such ordering.",
                                 "pass CURAND_ORDERING_PSEUDO_DEFAULT."};
        }
        generator->lanes.reset();
    });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
    return serveGenerator(generator, [&](Call& /*call*/) { generator->lanes.reset(); });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t count) {
    return generate(generator, Distribution::Bits, output, count, kUnchanged);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t count) {
    return generate(generator, Distribution::Uniform, output, count, kUnchanged);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output,
                                           size_t count) {
    return generate(generator, Distribution::UniformDouble, output, count, kUnchanged);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t count,
                                    float mean, float deviation) {
    return generate(generator, Distribution::Normal, output, count, scaledTo(mean, deviation));
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t count,
                                          double mean, double deviation) {
    return generate(generator, Distribution::NormalDouble, output, count,
                    scaledTo(mean, deviation));
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t count,
                                       float mean, float deviation) {
    return generate(generator, Distribution::Normal, output, count, logScaledTo(mean, deviation));
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output,
                                             size_t count, double mean, double deviation) {
    return generate(generator, Distribution::NormalDouble, output, count,
                    logScaledTo(mean, deviation));
}
