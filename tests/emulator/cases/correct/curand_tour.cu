// Flags: -lcurand
// cuRAND's sequences. Integers and uniform numbers are compared bit by bit, and normal ones
// rounded.
#include <curand.h>
#include <curand_kernel.h>

#include <cstdio>
#include <cstring>
#include <vector>

constexpr int kThreads = 96;
constexpr int kDraws = 32;

template <typename T>
unsigned hashOf(const std::vector<T>& values) {
    std::vector<unsigned> words(values.size() * sizeof(T) / sizeof(unsigned));
    memcpy(words.data(), values.data(), values.size() * sizeof(T));
    unsigned hash = 0;
    for (const unsigned word : words) hash = hash * 1000003 + word;
    return hash;
}

template <typename T>
std::vector<T> fetch(const void* from, size_t count) {
    std::vector<T> values(count);
    cudaMemcpy(values.data(), from, count * sizeof(T), cudaMemcpyDefault);
    return values;
}

template <typename T>
void showRounded(const char* name, const std::vector<T>& values, size_t last) {
    printf("  %s:", name);
    for (size_t i = values.size() - last; i < values.size(); ++i) printf(" %.2f", values[i]);
    printf("\n");
}

template <typename State>
__global__ void seed(State* states) {
    const unsigned long long id = threadIdx.x;
    curand_init(0x123456789abcULL + id % 2, id << id % 50, id * id * id << id % 40, &states[id]);
}

template <typename State>
__global__ void drawExact(State* states, double* results) {
    State* state = &states[threadIdx.x];
    double* next = results + threadIdx.x * kDraws;
    for (int round = 0; round < kDraws / 4; ++round) {
        *next++ = curand(state);
        *next++ = curand_uniform(state);
        skipahead(round * 1001ULL, state);
        *next++ = curand_uniform_double(state);
        skipahead_sequence(round, state);
        *next++ = curand(state);
    }
}

template <typename State>
__global__ void drawNormal(State* states, double* results) {
    State state = states[5];
    *results++ = curand_normal(&state);
    *results++ = curand_normal_double(&state);
    *results++ = curand_log_normal(&state, 0.5f, 0.25f);
    *results++ = curand_normal2(&state).y;
    *results++ = curand_log_normal_double(&state, 0.5, 0.25);
    *results++ = curand_normal2_double(&state).x;
    *results++ = curand_log_normal2(&state, 0.5f, 0.25f).x;
    *results++ = curand_log_normal2_double(&state, 0.5, 0.25).y;
    *results++ = curand_log_normal(&state, 1.5f, 0.5f);
    *results++ = curand_normal(&state);
    *results++ = curand_normal(&state);
    *results++ = curand_uniform(&state);
}

__global__ void drawFours(double* results) {
    curandStatePhilox4_32_10_t state;
    curand_init(7, 3, 1, &state);
    *results++ = curand4(&state).z;
    *results++ = curand_uniform4(&state).w;
    *results++ = curand_uniform2_double(&state).y;
    *results++ = curand_uniform4_double(&state).z;
    *results++ = curand_normal4(&state).z;
    *results++ = curand_normal4_double(&state).w;
    *results++ = curand_log_normal4(&state, 0.5f, 0.25f).y;
    *results++ = curand_log_normal4_double(&state, 0.5, 0.25).z;
}

template <typename State>
void inKernels(const char* name, double* results) {
    State* states = nullptr;
    cudaMalloc(&states, kThreads * sizeof(State));
    seed<<<1, kThreads>>>(states);
    drawExact<<<1, kThreads>>>(states, results);
    printf("%s in kernels: %zu bytes, hash %08x\n", name, sizeof(State),
           hashOf(fetch<double>(results, kThreads * kDraws)));
    drawNormal<<<1, 1>>>(states, results);
    showRounded("normal", fetch<double>(results, 12), 12);
    cudaFree(states);
}

// The counts are odd sizes, and large enough that each subsequence gets more than one turn.
void fromTheHost(curandGenerator_t generator, size_t count, void* output) {
    auto* const floats = static_cast<float*>(output);
    auto* const doubles = static_cast<double*>(output);
    curandGenerate(generator, static_cast<unsigned*>(output), 5);
    printf("  seed 0: %08x\n", hashOf(fetch<unsigned>(output, 5)));
    curandSetPseudoRandomGeneratorSeed(generator, 1234567890123ULL);
    curandSetGeneratorOffset(generator, 3 * count);
    curandGenerate(generator, static_cast<unsigned*>(output), count);
    printf("  bits: %08x\n", hashOf(fetch<unsigned>(output, count)));
    curandGenerateUniform(generator, floats, 1001);
    printf("  uniform: %08x\n", hashOf(fetch<float>(output, 1001)));
    curandGenerateUniformDouble(generator, doubles, count);
    printf("  uniform doubles: %08x\n", hashOf(fetch<double>(output, count)));
    curandGenerateNormal(generator, floats, 1000, 10, 2);
    showRounded("normal", fetch<float>(output, 1000), 3);
    curandGenerateNormalDouble(generator, doubles, 1002, 10, 2);
    showRounded("normal doubles", fetch<double>(output, 1002), 3);
    curandGenerateLogNormal(generator, floats, 6, 0.5f, 0.25f);
    showRounded("log-normal", fetch<float>(output, 6), 3);
    curandGenerateLogNormalDouble(generator, doubles, 6, 0.5, 0.25);
    showRounded("log-normal doubles", fetch<double>(output, 6), 3);
    printf("  an odd count of normals: status %d\n",
           curandGenerateNormal(generator, floats, 3, 0, 1));
    curandDestroyGenerator(generator);
}

int main() {
    constexpr size_t kMost = 270001;
    double* results = nullptr;
    cudaMalloc(&results, kMost * sizeof(double));
    inKernels<curandState>("XORWOW", results);
    inKernels<curandStatePhilox4_32_10_t>("Philox", results);
    drawFours<<<1, 1>>>(results);
    showRounded("fours", fetch<double>(results, 8), 8);

    std::vector<double> onHost(kMost);
    for (const curandRngType_t type :
         {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
        const size_t count = type == CURAND_RNG_PSEUDO_DEFAULT ? 9001 : kMost;
        curandGenerator_t generator = nullptr;
        printf("generator %d for the device\n", type);
        curandCreateGenerator(&generator, type);
        fromTheHost(generator, count, results);
        printf("generator %d for the host\n", type);
        curandCreateGeneratorHost(&generator, type);
        fromTheHost(generator, count, onHost.data());
    }
    printf("no generator: status %d\n", curandGenerateUniformDouble(nullptr, results, 2));
    cudaFree(results);
    return 0;
}
