// The third set: kernels of other kinds, written as a learner would write them.
#include <cuda_fp16.h>

#include "harness.hpp"

namespace {

__device__ int threadNumber() {
    return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

__global__ void assignClusters(int count, int clusters, int pointStride, int axisStride,
                               const float* points, const float* centres, int* labels) {
    const int i = threadNumber();
    if (i >= count) return;
    float best = 1e30F;
    for (int c = 0; c < clusters; ++c) {
        float distance = 0;
        for (int d = 0; d < 16; ++d) {
            const float gap = points[i * pointStride + d * axisStride] - centres[c * 16 + d];
            distance += gap * gap;
        }
        if (distance < best) {
            best = distance;
            labels[i] = c;
        }
    }
}

__global__ void heat(int n, const float* in, float* out) {
    const int x = threadNumber(), y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z;
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
    const int i = (z * n + y) * n + x;
    out[i] = in[i] + 0.1F * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] +
                             in[i + n * n] - 6 * in[i]);
}

template <bool kIsMasked>
__global__ void life(int n, const uint8_t* in, uint8_t* out) {
    const int x = threadNumber(), y = blockIdx.y * blockDim.y + threadIdx.y;
    const auto wrap = [n](int i) { return kIsMasked ? i & (n - 1) : (i + n) % n; };
    int alive = 0;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            if (dx != 0 || dy != 0) alive += in[wrap(y + dy) * n + wrap(x + dx)];
        }
    }
    out[y * n + x] = alive == 3 || (alive == 2 && in[y * n + x] != 0) ? 1 : 0;
}

__global__ void bitonicStep(int distance, int run, float* values) {
    const int i = threadNumber(), other = i ^ distance;
    if (other > i && ((i & run) == 0) == (values[i] > values[other])) {
        const float kept = values[i];
        values[i] = values[other];
        values[other] = kept;
    }
}

// --check reports a race here. It is harmless: the row and column of `via` keep their values.
__global__ void shortenPaths(int n, int via, int* lengths) {
    const int to = threadNumber(), from = blockIdx.y * blockDim.y + threadIdx.y;
    lengths[from * n + to] =
        min(lengths[from * n + to], lengths[from * n + via] + lengths[via * n + to]);
}

__global__ void visitNeighbours(int level, const int* edges, const int* levels, int* next) {
    const int node = threadNumber();
    if (levels[node] != level) return;
    for (int e = 8 * node; e < 8 * node + 8; ++e) {
        if (levels[edges[e]] > level) next[edges[e]] = level + 1;
    }
}

__global__ void convolveLayer(int channels, int side, int width, const float* in,
                              const float* weights, float* out) {
    const int x = threadNumber(), y = blockIdx.y * blockDim.y + threadIdx.y, filter = blockIdx.z;
    float sum = 0;
    for (int c = 0; c < channels; ++c) {
        for (int i = 0; i < width; ++i) {
            for (int j = 0; j < width; ++j) {
                if (y + i < side && x + j < side)
                    sum += in[(c * side + y + i) * side + x + j] *
                           weights[((filter * channels + c) * width + i) * width + j];
            }
        }
    }
    out[(filter * side + y) * side + x] = fmaxf(sum, 0);
}

__global__ void maxPool(int side, const float* in, float* out) {
    const int i = threadNumber(), x = i % (side / 2), y = i / (side / 2);
    const float* corner = in + 2 * y * side + 2 * x;
    out[i] = fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[side], corner[side + 1]));
}

__global__ void embedByThreads(int width, const int* tokens, const float* table, float* out) {
    const int t = threadNumber();
    for (int i = 0; i < width; ++i) out[t * width + i] = table[tokens[t] * width + i];
}

__global__ void embedByBlocks(int width, const int* tokens, const float* table, float* out) {
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        out[blockIdx.x * width + i] = table[tokens[blockIdx.x] * width + i];
}

__global__ void adam(float step, const float* gradients, float* m, float* v, float* weights) {
    const int i = threadNumber();
    m[i] = 0.9F * m[i] + 0.1F * gradients[i];
    v[i] = 0.999F * v[i] + 0.001F * gradients[i] * gradients[i];
    const float mean = m[i] / (1 - powf(0.9F, step)), variance = v[i] / (1 - powf(0.999F, step));
    weights[i] -= 0.001F * mean / (sqrtf(variance) + 1e-8F);
}

struct Sphere {
    float x, y, z, radius;
};

__global__ void traceRays(int side, int count, const Sphere* spheres, float* image) {
    const int x = threadNumber(), y = blockIdx.y * blockDim.y + threadIdx.y;
    float nearest = -1e30F, shade = 0;
    for (int i = 0; i < count; ++i) {
        const float dx = static_cast<float>(x) / side - spheres[i].x;
        const float dy = static_cast<float>(y) / side - spheres[i].y, r = spheres[i].radius / 8;
        if (dx * dx + dy * dy >= r * r) continue;
        const float dz = sqrtf(r * r - dx * dx - dy * dy);
        if (dz + spheres[i].z > nearest) {
            nearest = dz + spheres[i].z;
            shade = dz / r;
        }
    }
    image[y * side + x] = shade;
}

template <bool kCountsFirst>
__global__ void throwDarts(int darts, unsigned* hits) {
    unsigned state = threadNumber() * 2654435761U, own = 0;
    for (int i = 0; i < darts; ++i) {
        const float x = static_cast<float>(state = state * 1664525 + 1013904223) / 4294967296.0F;
        const float y = static_cast<float>(state = state * 1664525 + 1013904223) / 4294967296.0F;
        if (x * x + y * y > 1) continue;
        kCountsFirst ? ++own : atomicAdd(hits, 1);
    }
    if (kCountsFirst) atomicAdd(hits, own);
}

__global__ void testPrimes(int* isPrime) {
    const int n = threadNumber() + 2;
    int divisor = 2;
    while (divisor * divisor <= n && n % divisor != 0) ++divisor;
    isPrime[n - 2] = divisor * divisor > n ? 1 : 0;
}

__global__ void countCollatzSteps(int* steps) {
    int count = 0;
    for (uint64_t n = threadNumber() + 1; n != 1; ++count) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    steps[threadNumber()] = count;
}

__global__ void findWord(int length, const char* text, const char* word, int* matches) {
    int i = 0;
    while (i < length && text[threadNumber() + i] == word[i]) ++i;
    if (i == length) atomicAdd(matches, 1);
}

__global__ void butterfly(int span, float2* values) {
    const int k = threadNumber() % span, i = threadNumber() / span * 2 * span + k;
    const float angle = -3.14159265F * k / span, c = cosf(angle), s = sinf(angle);
    const float2 a = values[i], b = values[i + span];
    const float re = b.x * c - b.y * s, im = b.x * s + b.y * c;
    values[i] = make_float2(a.x + re, a.y + im);
    values[i + span] = make_float2(a.x - re, a.y - im);
}

__global__ void rotate(int side, float c, float s, const float* in, float* out) {
    const int x = threadNumber(), y = blockIdx.y * blockDim.y + threadIdx.y, middle = side / 2;
    const float u = c * (x - middle) - s * (y - middle) + middle;
    const float v = s * (x - middle) + c * (y - middle) + middle;
    const int left = static_cast<int>(floorf(u)), top = static_cast<int>(floorf(v));
    if (left < 0 || top < 0 || left >= side - 1 || top >= side - 1) return;
    const float a = u - left, b = v - top, *p = in + top * side + left;
    out[y * side + x] =
        (1 - b) * ((1 - a) * p[0] + a * p[1]) + b * ((1 - a) * p[side] + a * p[side + 1]);
}

__global__ void eliminate(int n, int pivot, double* a) {
    const int column = threadNumber(), row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row > pivot && column > pivot)
        a[row * n + column] -= a[row * n + pivot] / a[pivot * n + pivot] * a[pivot * n + column];
}

__global__ void medianOfNine(int side, const float* in, float* out) {
    const int x = threadNumber(), y = blockIdx.y * blockDim.y + threadIdx.y;
    float window[9];
    for (int i = 0; i < 9; ++i)
        window[i] = in[min(y + i / 3, side - 1) * side + min(x + i % 3, side - 1)];
    for (int i = 1; i < 9; ++i) {
        const float value = window[i];
        int j = i;
        for (; j > 0 && window[j - 1] > value; --j) window[j] = window[j - 1];
        window[j] = value;
    }
    out[y * side + x] = window[4];
}

__global__ void checksum(int length, const uint8_t* bytes, unsigned* sums) {
    unsigned crc = ~0U;
    for (int i = 0; i < length; ++i) {
        crc ^= bytes[threadNumber() * length + i];
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (0xedb88320 & -(crc & 1));
    }
    sums[threadNumber()] = ~crc;
}

__global__ void blendHalves(const half* x, half* y) {
    y[threadNumber()] = __hfma(x[threadNumber()], __float2half(0.5F), y[threadNumber()]);
}

__global__ void blendPairs(const half2* x, half2* y) {
    y[threadNumber()] = __hfma2(x[threadNumber()], __float2half2_rn(0.5F), y[threadNumber()]);
}

__global__ void scatterAdd(const int* places, const float* values, float* sums) {
    atomicAdd(&sums[places[threadNumber()]], values[threadNumber()]);
}

__global__ void swing(int steps, float* angles) {
    float angle = angles[threadNumber()], speed = 0;
    for (int i = 0; i < steps; ++i) {
        speed -= 0.01F * sinf(angle);
        angle += 0.01F * speed;
    }
    angles[threadNumber()] = angle;
}

const dim3 kTile(16, 16);

dim3 tilesFor(int side, int depth = 1) {
    return dim3(side / 16, side / 16, depth);
}

}  // namespace

GROUP(kMeans) {
    constexpr int kCount = 1 << 17;
    Array<float> points(kCount * 16, fraction), centres(24 * 16, fraction);
    Array<int> labels(kCount);
    measure("by point", [&] {
        assignClusters<<<kCount / 256, 256>>>(kCount, 24, 16, 1, points, centres, labels);
    });
    measure("by axis", [&] {
        assignClusters<<<kCount / 256, 256>>>(kCount, 24, 1, kCount, points, centres, labels);
    });
}

GROUP(heatInCube) {
    constexpr int kSide = 192;
    Array<float> in(kSide * kSide * kSide, fraction), out(in.size());
    measure("plain", [&] { heat<<<tilesFor(kSide, kSide), kTile>>>(kSide, in, out); });
}

GROUP(gameOfLife) {
    constexpr int kSide = 2048;
    Array<uint8_t> in(kSide * kSide, below(2)), out(in.size());
    measure("remainder", [&] { life<false><<<tilesFor(kSide), kTile>>>(kSide, in, out); });
    measure("mask", [&] { life<true><<<tilesFor(kSide), kTile>>>(kSide, in, out); });
}

GROUP(bitonicSort) {
    constexpr int kSize = 1 << 15;
    Array<float> values(kSize, fraction);
    measure("a launch per step", [&] {
        for (int run = 2; run <= kSize; run *= 2) {
            for (int distance = run / 2; distance > 0; distance /= 2)
                bitonicStep<<<kSize / 256, 256>>>(distance, run, values);
        }
    });
}

GROUP(floydWarshall) {
    constexpr int kSide = 1536;
    Array<int> lengths(kSide * kSide, below(1000));
    measure("four steps", [&] {
        for (int via = 0; via < 4; ++via)
            shortenPaths<<<tilesFor(kSide), kTile>>>(kSide, via, lengths);
    });
}

GROUP(breadthFirst) {
    constexpr int kNodes = 1 << 20;
    Array<int> edges(8 * kNodes, below(kNodes)), levels(kNodes, below(4)), next(kNodes);
    measure("one level", [&] { visitNeighbours<<<kNodes / 256, 256>>>(1, edges, levels, next); });
}

GROUP(convolutionLayer) {
    constexpr int kSide = 128, kChannels = 16;
    Array<float> in(kChannels * kSide * kSide, fraction), weights(16 * kChannels * 9, fraction);
    Array<float> out(16 * kSide * kSide);
    measure("direct", [&] {
        convolveLayer<<<tilesFor(kSide, 16), kTile>>>(kChannels, kSide, 3, in, weights, out);
    });
}

GROUP(pooling) {
    constexpr int kSide = 4096;
    Array<float> in(kSide * kSide, fraction), out(in.size() / 4);
    measure("plain", [&] { maxPool<<<kSide * kSide / 4 / 256, 256>>>(kSide, in, out); });
}

GROUP(embedding) {
    constexpr int kTokens = 8192, kWidth = 768;
    Array<int> tokens(kTokens, below(10'000));
    Array<float> table(10'000 * kWidth, fraction), out(kTokens * kWidth);
    measure("thread per token",
            [&] { embedByThreads<<<kTokens / 128, 128>>>(kWidth, tokens, table, out); });
    measure("block per token",
            [&] { embedByBlocks<<<kTokens, 128>>>(kWidth, tokens, table, out); });
}

GROUP(optimiser) {
    constexpr int kSize = 1 << 22;
    Array<float> gradients(kSize, fraction), m(kSize), v(kSize), weights(kSize);
    measure("adam", [&] { adam<<<kSize / 256, 256>>>(10, gradients, m, v, weights); });
}

GROUP(rays) {
    constexpr int kSide = 1024, kSpheres = 24;
    Array<float> numbers(4 * kSpheres, fraction), image(kSide * kSide);
    const auto* spheres = reinterpret_cast<const Sphere*>(numbers.data());
    measure("spheres",
            [&] { traceRays<<<tilesFor(kSide), kTile>>>(kSide, kSpheres, spheres, image); });
}

GROUP(darts) {
    Array<unsigned> hits(1);
    measure("atomic per hit", [&] { throwDarts<false><<<512, 256>>>(200, hits); });
    measure("atomic per thread", [&] { throwDarts<true><<<512, 256>>>(200, hits); });
}

GROUP(primes) {
    Array<int> isPrime(1 << 17);
    measure("trial division", [&] { testPrimes<<<512, 256>>>(isPrime); });
}

GROUP(collatz) {
    Array<int> steps(1 << 18);
    measure("plain", [&] { countCollatzSteps<<<1024, 256>>>(steps); });
}

GROUP(textSearch) {
    constexpr int kSize = 1 << 22;
    Array<char> text(kSize + 8, below(4)), word(8, below(4));
    Array<int> matches(1);
    measure("plain", [&] { findWord<<<kSize / 256, 256>>>(8, text, word, matches); });
}

GROUP(fourier) {
    constexpr int kSize = 1 << 21;
    Array<float> numbers(2 * kSize, fraction);
    auto* values = reinterpret_cast<float2*>(numbers.data());
    measure("four stages", [&] {
        for (const int span : {1, 8, 64, 4096}) butterfly<<<kSize / 2 / 256, 256>>>(span, values);
    });
}

GROUP(rotation) {
    constexpr int kSide = 2048;
    Array<float> in(kSide * kSide, fraction), out(in.size());
    measure("bilinear", [&] { rotate<<<tilesFor(kSide), kTile>>>(kSide, 0.6F, 0.8F, in, out); });
}

GROUP(elimination) {
    constexpr int kSide = 2560;
    Array<double> a(kSide * kSide, [](size_t i) { return 1 + fraction(i); });
    measure("one pivot", [&] { eliminate<<<tilesFor(kSide), kTile>>>(kSide, 0, a); });
}

GROUP(medianFilter) {
    constexpr int kSide = 1024;
    Array<float> in(kSide * kSide, fraction), out(in.size());
    measure("insertion sort", [&] { medianOfNine<<<tilesFor(kSide), kTile>>>(kSide, in, out); });
}

GROUP(checksums) {
    constexpr int kMessages = 1 << 15, kLength = 256;
    Array<uint8_t> bytes(kMessages * kLength, scrambled);
    Array<unsigned> sums(kMessages);
    measure("bit by bit", [&] { checksum<<<kMessages / 128, 128>>>(kLength, bytes, sums); });
}

GROUP(halves) {
    constexpr int kSize = 1 << 23;
    Array<half> x(kSize), y(kSize);
    const auto pairs = [](half* values) { return reinterpret_cast<half2*>(values); };
    measure("one by one", [&] { blendHalves<<<kSize / 256, 256>>>(x, y); });
    measure("in pairs", [&] { blendPairs<<<kSize / 512, 256>>>(pairs(x), pairs(y)); });
}

GROUP(scatter) {
    constexpr int kSize = 1 << 21;
    Array<int> few(kSize, below(64)), many(kSize, below(kSize));
    Array<float> values(kSize, fraction), sums(kSize);
    measure("few places", [&] { scatterAdd<<<kSize / 256, 256>>>(few, values, sums); });
    measure("many places", [&] { scatterAdd<<<kSize / 256, 256>>>(many, values, sums); });
}

GROUP(pendulums) {
    Array<float> angles(1 << 13, fraction);
    measure("4 blocks", [&] { swing<<<4, 1024>>>(500, angles); });
    measure("64 blocks", [&] { swing<<<64, 64>>>(500, angles); });
}
