// Which products nvcc fuses into the sum that takes them. This answer was recorded on an H200.
#include <cstdio>

struct Vector {
    float x, y;
};
__device__ Vector operator*(Vector a, float factor) {
    return {a.x * factor, a.y * factor};
}
__device__ Vector operator+(Vector a, Vector b) {
    return {a.x + b.x, a.y + b.y};
}

// a * a and b * b are inexact, and near 1.
#define CASE(name, ...)                                                                 \
    __global__ void name(float* out, float a, float b, float c, float d, double wide) { \
        __VA_ARGS__;                                                                    \
    }

CASE(oneExpression, out[0] = a * a + c, out[1] = -c - b * b)
CASE(negated, out[0] = -(a * a) - c, out[1] = b * b - 1)
CASE(twoStatements, const float product = a * a; out[0] = product + c)
CASE(twoProducts, out[0] = a * a + b * d)
CASE(twoProductsSubtracted, out[0] = a * a - b * b)
CASE(productInTwoSums, const float product = a * a; out[0] = product + c; out[1] = product - 1)
CASE(productAlsoStored, const float product = a * a; out[0] = product + c; out[1] = product)
CASE(productAlsoCompared, const float product = a * a; out[0] = product - 1; out[1] = product > b)
CASE(sharedProductFirst, const float product = a * a; out[0] = product + b * d;
     out[1] = product - 1)
CASE(squaresAddedAndSubtracted, const float x = a * a, y = b * b; out[0] = x - y;
     out[1] = x + y - 2)
CASE(
    sumInABranch, const float product = a * a; out[1] = 1; __syncthreads(); if (b > 1) {
        __syncthreads();
        out[0] = product + c;
    })
CASE(sumInALoop, const float product = a * a;
     for (int i = 0; i < int(b); ++i) out[i] = product + (c + out[i]))
CASE(throughOperators, const Vector sum = Vector{a, a} * a + Vector{c, -1}; out[0] = sum.x;
     out[1] = sum.y)
CASE(constants, float tenth = 0.1f; out[0] = tenth * 10 - 1; out[1] = tenth * 10 + c)
CASE(keptApart, out[0] = __fmul_rn(a, a) + c, out[1] = __fadd_rn(b * b, c))
CASE(inDouble, out[0] = (wide * wide - 1 - 2 * (wide - 1)) * 1e18)

#define SHOW(name)                                                               \
    out[0] = out[1] = 0;                                                         \
    name<<<1, 1>>>(out, 1.0003f, 1.0007f, -1.0f, -1.0001f, 1 + 1.0 / (1 << 30)); \
    cudaDeviceSynchronize();                                                     \
    printf("%s: %.9g %.9g\n", #name, out[0], out[1])

int main() {
    float* out;
    cudaMallocManaged(&out, 2 * sizeof(float));
    SHOW(oneExpression);
    SHOW(negated);
    SHOW(twoStatements);
    SHOW(twoProducts);
    SHOW(twoProductsSubtracted);
    SHOW(productInTwoSums);
    SHOW(productAlsoStored);
    SHOW(productAlsoCompared);
    SHOW(sharedProductFirst);
    SHOW(squaresAddedAndSubtracted);
    SHOW(sumInABranch);
    SHOW(sumInALoop);
    SHOW(throughOperators);
    SHOW(constants);
    SHOW(keptApart);
    SHOW(inDouble);
    cudaFree(out);
}
