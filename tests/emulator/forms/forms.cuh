// Runs the kernels that write_forms.cpp prints, on edge values and seeded ones. It prints a line
// for each form: a digest of the results or, for an approximate form, some of them. h200.txt is
// what an H200 printed with CUDA 13.0. To record it again, after a change to the table:
//
//     write_forms > /tmp/forms.cu && nvcc -arch=sm_90 -I. /tmp/forms.cu && ./a.out > h200.txt
//
// Given a file's name, it also writes all operands and results there, to help find a difference.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

using Word = uint64_t;

constexpr int kSamples = 2048;
constexpr int kTensorSamples = 512;
constexpr int kColumns = 24;  // of a pool: one for each source register
constexpr int kSlots = 40 * 8;
constexpr int kTileWords = 1024;
constexpr int kEdges = 36;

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

Word randomWord() {  // SplitMix64
    static Word state = 1;
    Word z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

// The values of one type. An integer has no fraction.
struct Pool {
    int bits, fractionBits;

    Word sign() const { return Word{1} << (bits - 1); }
    Word unit() const { return Word{1} << fractionBits; }
    Word infinity() const { return sign() - unit(); }
    int bias() const { return int(infinity() >> fractionBits) / 2; }

    // 2 to that power, kept to what the format has.
    Word power(int exponent) const {
        const int field = exponent + bias();
        return Word(field < 0 ? 0 : field > 2 * bias() ? 2 * bias() : field) << fractionBits;
    }

    Word edge(int index) const {
        const Word s = sign(), all = s | (s - 1), half = unit() / 2;
        // clang-format off
        const Word integers[kEdges] = {
            0, 1, 2, 3, 7, 8, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 257, 0x7fff, 0x8000, 0xffff,
            0x800000, 0x1000001, 0x80000000, 0xffffffff, s - 1, s, s + 1, all, all - 1, all - 128, all - 0x8000, all / 3};
        if (fractionBits == 0) return integers[index] & all;
        const Word floats[kEdges] = {
            0, s, 1, s | 1, unit() - 1, unit(), s | unit(), unit() + 1, power(0), s | power(0), power(0) - 1, power(0) + 1,
            power(-1), s | power(-1), power(0) | half, power(1), s | power(1) | half / 2, power(1) | half, power(7), power(8) - 1,
            power(15), power(16) - 1, power(31), s | power(31), power(32), power(63), power(64), power(-25), power(-fractionBits - 1),
            infinity() - 1, s | (infinity() - 1), infinity(), s | infinity(), infinity() | half | 5, s | infinity() | half | half / 4, infinity() | 3};
        // clang-format on
        return floats[index];
    }

    // Short fractions make ties, and similar exponents make sums that round.
    Word random(int spread) const {
        Word value = randomWord() >> (64 - bits);
        if (fractionBits == 0) return randomWord() % 2 == 0 ? value : value >> randomWord() % bits;
        const int zeros = randomWord() % 2 == 0 ? 0 : int(randomWord() % fractionBits);
        value = (value & (sign() | (unit() - 1))) >> zeros << zeros;
        return value | power(int(randomWord() % (2 * spread + 1)) - spread);
    }

    // The first two columns hold every pair of edge values, and the fourth holds each once.
    Word forScalar(int column, int sample) const {
        if (sample / 64 == 21) return edge(sample / 32 % 2 == 0 ? 1 : 31);  // for unanimous votes
        const bool isEdge = sample < (column == 3 ? kEdges : kEdges * kEdges);
        const int spreads[] = {2, 4, 8, 30, 2, 6, 150, bias()};
        if (!isEdge) return random(spreads[sample % 8]);
        return edge(column == 1                  ? (sample / kEdges + sample) % kEdges
                    : column == 0 || column == 3 ? sample % kEdges
                                                 : int(randomWord() % kEdges));
    }

    // One infinity spoils a whole row, so most warps have none.
    Word forTensor(int sample) const {
        const int warp = sample / 32;
        const int spreads[] = {1, 4, 12, 70};
        return warp >= 12 && randomWord() % 32 == 0 ? edge(int(randomWord() % kEdges))
                                                    : random(spreads[warp % 4]);
    }
};

const Pool kPools[] = {{16, 0}, {32, 0}, {64, 0}, {16, 10}, {16, 7}, {32, 23}, {64, 52}};

// Above a value are other values, which an instruction must use as a pair or else ignore.
std::vector<Word> makeOperands() {
    std::vector<Word> words;
    for (const bool isTensor : {false, true}) {
        for (const Pool& pool : kPools) {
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
        }
    }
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
        Word digest = 0;
        for (int at = form.firstSlot * kSamples; at < form.endSlot * kSamples; ++at) {
            digest = (digest ^ results[at]) * 0x9e3779b97f4a7c15;
            digest ^= digest >> 32;
        }
        printf(" %08x", unsigned(digest));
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
    for (const Form& form : forms) {
        if (form.firstSlot == 0) {
            cudaMemset(out, 0, results.size() * sizeof(Word));
            form.kernel<<<form.samples / 32, 32>>>(in, out);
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
