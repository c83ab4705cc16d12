// Flags: -arch=sm_90
// Familiar kernels whose last bits depend on which products nvcc fuses.
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "digest.cuh"

constexpr int kThreads = 128;

struct Complex {
    float re, im;
};

__device__ Complex operator*(const Complex& a, const Complex& b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// Each kernel has 16 numbers of its own, between -1 and 1, and the first four have names.
#define KERNEL(name)                                                                            \
    __device__ float name(const float* v, float a, float b, float c, float d, int n, float dt); \
    __global__ void name##Kernel(float* out, const float* in, int n, float dt) {                \
        const float* v = in + 16 * threadIdx.x;                                                 \
        const float a = v[0], b = v[1], c = v[2], d = v[3];                                     \
        out[threadIdx.x] = name(v + 4, a, b, c, d, n, dt);                                      \
    }                                                                                           \
    __device__ float name(const float* v, float a, float b, float c, float d, int n, float dt)

KERNEL(mandelbrot) {
    float x = 0, y = 0;
    for (int i = 0; i < n && x * x + y * y <= 4; ++i) {
        const float next = x * x - y * y + a;
        y = 2 * x * y + b;
        x = next;
    }
    return x;
}

KERNEL(juliaTestedLast) {
    Complex z{a, b};
    for (int i = 0; i < n; ++i) {
        z = z * z;
        z = {z.re - 0.8f, z.im + 0.156f};
        if (z.re * z.re + z.im * z.im > 4) break;
    }
    return z.re;
}

KERNEL(falling) {
    for (int i = 0; i < n; ++i) a = c * dt + a * 0.99f, b += c * d;
    return a + b;
}

KERNEL(drifting) {
    for (int i = 0; i < n; ++i) a += b * dt;
    return a;
}

KERNEL(hemisphere) {
    return a * a + b * b < 1 ? sqrtf(1 - a * a - b * b) / v[n % 8] : 0;
}

KERNEL(complexProduct) {
    const auto* z = reinterpret_cast<const Complex*>(v);
    const Complex product = z[0] * z[1];
    return product.re / product.im;
}

KERNEL(libraryComplex) {
    return cuCabsf(cuCfmaf({a, b}, {c, d}, {v[0], v[1]}));
}

KERNEL(lerp) {
    return (1 - d) * a + d * b + c;
}
KERNEL(luma) {
    return 0.299f * c + 0.587f * b + 0.114f * a + d;
}
KERNEL(chroma) {
    return -0.169f * a + b * c;
}
KERNEL(discriminant) {
    return b * b - 4 * a * c;
}
KERNEL(doubled) {
    return 2 * a - b * c;
}
KERNEL(halved) {
    return a / 2 - b * c;
}
KERNEL(doubleLiteral) {
    return 1.0 - a * a;
}

KERNEL(sharedProduct) {
    const float product = a * b;
    return (product + v[0]) / (product - c * d);
}

template <typename T>
__device__ float rotated(T x, T y, T cosine, T sine) {
    return float(y * cosine + x * sine) + 256 * float(x * x - y * y);
}
KERNEL(inHalf) {
    return rotated<half>(a, b, c, d);
}
KERNEL(inBfloat16) {
    return rotated<nv_bfloat16>(a, b, c, d);
}

#define SHOW(name)                                       \
    name##Kernel<<<1, kThreads>>>(out, in, 50, 0.0137f); \
    cudaDeviceSynchronize();                             \
    printDigest(#name, out, kThreads)

int main() {
    float* in = managed<float>(16 * kThreads);
    float* out = managed<float>(kThreads);
    for (int i = 0; i < 16 * kThreads; ++i) in[i] = static_cast<int>(scrambled(i)) / 2147483648.0f;
    SHOW(mandelbrot);
    SHOW(juliaTestedLast);
    SHOW(falling);
    SHOW(drifting);
    SHOW(hemisphere);
    SHOW(complexProduct);
    SHOW(libraryComplex);
    SHOW(lerp);
    SHOW(luma);
    SHOW(chroma);
    SHOW(discriminant);
    SHOW(doubled);
    SHOW(halved);
    SHOW(doubleLiteral);
    SHOW(sharedProduct);
    SHOW(inHalf);
    SHOW(inBfloat16);
    cudaFree(in);
    cudaFree(out);
}
