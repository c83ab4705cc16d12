// Flags: --extended-lambda -w
// Valid C++ that only a real compiler reads correctly, and what nvcc accepts beyond C++.
// Lint: plain clang cannot compile this file.
#include <cstdio>
#include <type_traits>
#include <utility>

template <class A, class B>
struct Two {
    A a;
    B b;
};
template <int A, int B>
constexpr int sum() {
    return A + B;
}
__device__ Two<int, int> two = Two<int, int>{1, 2};
__device__ int four = sum<1, 3>();
__device__ int data[2] = {1, 2}, *cursor = data;
__device__ int counter;

extern __shared__ int pool[];
extern __shared__ int pool[];

struct Pool {
    __device__ void free(void*) { --live; }
    __device__ void release(void* pointer) { free(pointer); }
    int live = 2;
};

struct Tracer {
    __device__ int trace(int depth) { return depth == 0 ? 0 : shade(depth); }
    __device__ int shade(int depth) { return 1 + trace(depth - 1); }
};

__device__ void neverCalled() {
    __shared__ float huge[20000];
    huge[0] = 1;
}

__global__ void declarations(int* global, int n) {
    printf("variables %d %d %d\n", two.a + two.b, four, cursor[1]);

    [[maybe_unused]] __shared__ int shared;
    shared = 1;
    pool[0] = 5;
    decltype(counter) copy = counter;
    decltype(shared) mine = shared;
    copy = mine = 7;
    printf("copies %d %d %d\n", counter, shared, pool[0]);

    Pool members;
    members.release(nullptr);
    const int this_cluster = Tracer().trace(n);
    printf("names %d %d\n", members.live, this_cluster);

    __builtin_assume(n > 0);
    global = (int*)__builtin_assume_aligned(global, 16);
    printf("builtins %d %d %d\n", __builtin_expect(n, 3) == 3, __isGlobal(global),
           __isShared(global));

    int total = 0;
    for (int each : {n, 4}) total += std::move(each);
    printf("library %d\n", std::forward<int>(total));
}

template <int N, std::enable_if_t<N <= 32, int> = 0>
__global__ void showNumber() {
    printf("launched %d\n", N);
}
template <int N>
void launchAtLeast32() {
    showNumber < N<32 ? 32 : N><<<1, 1>>>();
}

template <class Function>
__global__ void run(Function function) {
    function();
}

struct Point {
    __device__ Point() : x(9) {}
    int x;
};

// clang-format off
__global__ void beyondCpp(int n) {
    extern __shared__ int single;
    __shared__ alignas(16) float aligned[4];
    __shared__ Point points[2], origin;
    register unsigned lane;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
#pragma unroll
    single = points[1].x = origin.x = n;
    const char narrowed[] = {n};
    printf("<< < %u %d %d %d\n", lane, single + points[1].x + origin.x, narrowed[0], int(size_t(aligned) % 16));
}

struct LaunchesEarly {
    LaunchesEarly() { showNumber<1> << <1, 1>> > (); }
} early;
// clang-format on

int main() {
    int* global;
    cudaMalloc(&global, 16);
    declarations<<<1, 1, 4>>>(global, 3);
    showNumber<(64 >= 4) * 4><<<1, 1>>>();
    launchAtLeast32<8>();
    int pair[2] = {3, 4};
    run<<<1, 1>>>([x = pair[0]] __device__() { printf("captured %d\n", x); });
    beyondCpp<<<1, 1, 4>>>(2);
    cudaDeviceSynchronize();
    cudaFree(global);
}
