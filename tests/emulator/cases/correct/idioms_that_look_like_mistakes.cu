// Each kernel comes close to one of the checks, and is right.
#include <cstdio>
#include <cstring>

__device__ void divide(int total, int parts, int& quotient, int* rest) {
    quotient = total / parts;
    *rest = total % parts;
}

__global__ void setLater(int* out) {
    int quotient, rest, largest, sums[2];
    divide(threadIdx.x + 7, 4, quotient, &rest);
    for (int i = 0; i < 2; ++i) {
        if (i == 0 || rest > largest) largest = rest + i;
        sums[i] = quotient + i;
    }
    out[threadIdx.x] = largest + sums[0] * sums[1];
}

// The last lanes read outside the mask, and drop what they get.
__global__ void sumOfTwenty(int* out) {
    const unsigned mask = __ballot_sync(~0U, threadIdx.x < 20);
    if (threadIdx.x >= 20) return;
    int sum = threadIdx.x;
    for (int step = 16; step > 0; step /= 2) {
        const int other = __shfl_down_sync(mask, sum, step);
        if (threadIdx.x + step < 20) sum += other;
    }
    if (threadIdx.x == 0) *out = sum;
}

struct Quad {
    int values[4];
};

// Neither 16-byte copy is a misaligned vector: one is not made, and the other is no vector.
__global__ void copyFour(const int* from, int* to) {
    const int4* wide = reinterpret_cast<const int4*>(from);
    if (reinterpret_cast<size_t>(from) % sizeof(int4) == 0) {
        *(int4*)to = *wide;
    } else {
        for (int i = 0; i < 4; ++i) to[i] = from[i];
    }
    *(Quad*)(to + 6) = *(const Quad*)to;
}

struct Point {
    short x, y;
};
struct Item {
    short id;
    Point place;
};

// Four bytes at an odd place are fine where the type promises no more.
__global__ void moveNarrowly(int* out) {
    Item* items = reinterpret_cast<Item*>(out + 8);
    items[0].place = Point{3, 4};
    int word;
    memcpy(&word, reinterpret_cast<char*>(items) + 2, sizeof(word));
    *out = word;
}

template <typename Function, typename... Arguments>
void call(Function function, Arguments... arguments) {
    if (function(arguments...) != cudaSuccess) printf("failed\n");
}

__device__ int lock;

__global__ void countUnderLock(volatile int* count) {
    if (threadIdx.x != 0) return;
    while (atomicCAS(&lock, 0, 1) != 0) continue;
    __threadfence();
    *count = *count + 1;
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void lookUp(int* out) {
    const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
    out[threadIdx.x] = primes[threadIdx.x] + "abcdefgh"[threadIdx.x];
}

int main() {
    int* out;
    cudaMallocManaged(&out, 64 * sizeof(int));
    const auto show = [&](const char* name, int index) {
        cudaDeviceSynchronize();
        printf("%s: %d\n", name, out[index]);
    };
    setLater<<<1, 32>>>(out);
    show("setLater", 31);
    copyFour<<<1, 1>>>(out + 1, out + 32);
    copyFour<<<1, 1>>>(out + 32, out + 48);
    show("copyFour", 57);
    sumOfTwenty<<<1, 32>>>(out);
    show("sumOfTwenty", 0);
    countUnderLock<<<5, 32>>>(out);
    show("countUnderLock", 0);
    call(cudaMemset, out, 0, 64 * sizeof(int));
    moveNarrowly<<<1, 1>>>(out);
    show("moveNarrowly", 0);
    lookUp<<<1, 8>>>(out);
    show("lookUp", 7);
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
