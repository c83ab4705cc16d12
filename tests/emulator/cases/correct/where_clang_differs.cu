// Flags: -std=c++20
// Virtual bases, consteval on the device, and a product that two statements share.
// Lint: plain clang cannot compile this file.
#include <cstdio>

struct Root {
    int value = 3;
};
struct Left : virtual Root {};
struct Right : virtual Root {};
struct Both : Left, Right {};

consteval int square(int x) {
    return x * x;
}

__global__ void show(float a, float b, float c) {
    Both both;
    static_cast<Right&>(both).value += square(3);
    printf("%d\n", static_cast<Left&>(both).value);
    printf("%a\n", a * b * c);
    printf("%a\n", a * b + c);
}

int main() {
    show<<<1, 1>>>(1.1F, 2.3F, -2.53F);
    return cudaDeviceSynchronize();
}
