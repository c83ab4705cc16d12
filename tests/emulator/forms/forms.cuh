// Runs the kernels that write_forms.cpp prints, on edge values and seeded ones. It prints a line
// for each form: a digest of the results or, for an approximate form, some of them. forms.txt is
// what an H200 printed with CUDA 13.0. CONTRIBUTING.md says how to record it again.
//
// Given a file's name, it also writes all operands and results there, to help find a difference.
#pragma once

#include <cstdlib>

#include "operands.cuh"

constexpr int kSamples = 2048;
constexpr int kTensorSamples = 512;
constexpr int kColumns = 24;  // of a pool: one for each source register
constexpr int kSlots = 40 * 8;
constexpr int kTileWords = 1024;

__device__ __align__(128) Word tiles[kSamples / 32][kTileWords];
__constant__ __align__(16) Word constants[64];

__device__ __noinline__ void fill(Word* tile) {
    __syncwarp();
    for (unsigned i = threadIdx.x; i < kTileWords; i += 32)
        tile[i] = (i + blockIdx.x + 1) * 0x9e3779b97f4a7c15;
    __syncwarp();
}

__device__ __noinline__ Word digestOf(const Word* tile) {
    __syncwarp();
    Word digest = 0;
    for (unsigned i = threadIdx.x; i < kTileWords; i += 32) digest = digest * 1000003 + tile[i];
    return digest;
}

struct Form {
    const char* name;
    void (*kernel)(const Word*, Word*);
    int firstSlot, endSlot, samples;
};

// The emulator has a second name for some instructions.
#ifdef __clang__
#define OWN "primer."
#else
#define OWN ""
#endif

#define KERNEL(name)                                       \
    __global__ void name(const Word* in, Word* out) {      \
        __shared__ __align__(128) Word shared[kTileWords]; \
        __align__(16) Word local[2];                       \
        Word* global = tiles[blockIdx.x];                  \
        const Word* uniform = in + blockIdx.x * 32;        \
        in = uniform + threadIdx.x;                        \
        out += blockIdx.x * 32 + threadIdx.x;

const Pool kPools[] = {{16, 0}, {32, 0}, {64, 0}, {16, 10}, {16, 7}, {32, 23}, {64, 52}};

// Above a value are other values, which an instruction must use as a pair or else ignore.
std::vector<Word> makeOperands() {
    std::vector<Word> words;
    const auto add = [&](const Pool& pool, bool isTensor) {
        for (int at = 0; at < kColumns * kSamples; ++at) {
            const int column = at / kSamples, sample = at % kSamples;
            const bool isUsed = isTensor ? sample < kTensorSamples : column < 6;
            Word word = 0;
            for (int shift = 0; isUsed && shift < 64; shift += pool.bits)
                word |= (isTensor ? pool.forTensor(sample)
                                  : pool.forScalar(shift == 0 ? column : 2, sample))
                        << shift;
            words.push_back(word);
        }
    };
    for (const Pool& pool : kPools) add(pool, false);
    for (const Pool& pool : kPools) add(pool, true);
    add({8, 3}, true);
    add({8, 2}, true);
    return words;
}

bool isApproximate(const char* name) {
    for (const char* exact : {"round", "logb", "fmod", "remainder", "fdim", "nextafter", "ldexp"}) {
        if (strstr(name, exact) != nullptr) return false;
    }
    return strstr(name, "approx") != nullptr || strstr(name, "full") != nullptr || name[0] == '_';
}

void print(const Form& form, const Word* results) {
    printf("%s", form.name);
    if (isApproximate(form.name)) {
        for (int i = 0; i < 3 * kEdges; ++i) {
            const int sample = i < kEdges ? i : i * 85 % kSamples;
            printf(" %lx", results[form.firstSlot * kSamples + sample]);
        }
    } else {
        printf(" %08x", unsigned(digestOf(&results[form.firstSlot * kSamples],
                                          (form.endSlot - form.firstSlot) * kSamples)));
    }
    printf("\n");
}

int runForms(const std::vector<Form>& forms, const char* fileName) {
    const std::vector<Word> operands = makeOperands();
    std::vector<Word> results(kSlots * kSamples);
    Word *in, *out;
    cudaMalloc(&in, operands.size() * sizeof(Word));
    cudaMalloc(&out, results.size() * sizeof(Word));
    cudaMemcpy(in, operands.data(), operands.size() * sizeof(Word), cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(constants, operands.data(), sizeof(constants));
    FILE* everything = fileName != nullptr ? fopen(fileName, "wb") : nullptr;
    if (everything != nullptr) fwrite(operands.data(), sizeof(Word), operands.size(), everything);
    // The emulator compiles a kernel only after it has interpreted it for a while.
    const int launches = getenv("PRIMER_EMULATOR_COMPILE") != nullptr ? 4 : 1;
    for (const Form& form : forms) {
        if (form.firstSlot == 0) {
            for (int launch = 0; launch < launches; ++launch) {
                cudaMemset(out, 0, results.size() * sizeof(Word));
                form.kernel<<<form.samples / 32, 32>>>(in, out);
            }
            cudaMemcpy(results.data(), out, results.size() * sizeof(Word), cudaMemcpyDeviceToHost);
            const cudaError_t error = cudaGetLastError();
            if (error != cudaSuccess) {
                fprintf(stderr, "The kernel that starts with %s: %s\n", form.name,
                        cudaGetErrorName(error));
                return 1;
            }
        }
        print(form, results.data());
        if (everything != nullptr) {
            fwrite(&results[form.firstSlot * kSamples], sizeof(Word) * kSamples,
                   form.endSlot - form.firstSlot, everything);
        }
    }
    return everything != nullptr ? fclose(everything) : 0;
}
