// A launch that repeats an earlier one is skipped, but only if nobody could tell.
#include "student_program.hpp"

namespace primer::test {
namespace {

// A write that goes behind the emulator's back shows whether a launch ran.
constexpr const char* kRepeats = R"(#include <cublas_v2.h>
    #include "model/address_space.hpp"
    __constant__ int factor = 1;
    __global__ void scale(const int* in, int* out, int extra) { *out = *in * factor + extra; }
    __global__ void bump(int* p) { ++*p; }
    __global__ void shift(const int* in, int* out) { *out = *in + 1; }
    __global__ void readBack(int* out) { out[threadIdx.x] = 1; __syncthreads(); out[threadIdx.x] += out[0] * threadIdx.x; }
    __global__ void count(int* p) { atomicAdd(p, 1); }
    __global__ void say() { printf("again "); }
    __global__ void stamp(long long* out) { *out = clock64(); }
    __global__ void follow(int** pointer, int* out) { *out = **pointer; }
    __global__ void take(int** out) { *out = (int*)malloc(4); }

    template <typename T = int> T* make() { T* p; cudaMalloc(&p, 64); cudaMemset(p, 0, 64); return p; }
    template <typename T> T get(const T* p) { T value; cudaMemcpy(&value, p, sizeof(T), cudaMemcpyDefault); return value; }
    template <typename T> void set(T* p, T value) { cudaMemcpy(p, &value, sizeof(T), cudaMemcpyDefault); }
    template <typename Launch> const char* fate(int* out, Launch launch) {
        launch(), launch();
        *(int*)primer::emulator::contentsAt(out) = -1;
        launch();
        return get(out) == -1 ? "skipped" : "ran";
    }
    #define SHOW(title, ...) { __VA_ARGS__; printf("%s %d\n", title, get(out)); }

    int main() {
        int *in = make(), *out = make(), *other = make(), *managed, *mapped;
        cudaMallocManaged(&managed, 4);
        cudaMallocHost(&mapped, 4);
        const auto launch = [&] { scale<<<1, 1>>>(in, out, 0); };
        printf("same %s\n", fate(out, launch));
        printf("beside others %s\n", fate(out, [&] { cudaMemset(other, 0, 4); bump<<<1, 1>>>(other); launch(); }));
        cudaMemset(out, 0, 64);
        printf("read back %s\n", fate(out, [&] { readBack<<<1, 2>>>(out); }));

        SHOW("copied input", launch(), set(in, 2), launch());
        SHOW("filled output", cudaMemset(out, 0, 4), launch());
        SHOW("kernel's input", bump<<<1, 1>>>(in), launch());
        SHOW("atomic's input", count<<<1, 1>>>(in), launch());
        SHOW("argument", scale<<<1, 1>>>(in, out, 1));
        SHOW("earlier argument", launch());
        const int two = 2;
        SHOW("constant", cudaMemcpyToSymbol(factor, &two, 4), launch());
        cublasHandle_t blas;
        cublasCreate(&blas);
        SHOW("library", set(other, 5), launch(), cublasScopy(blas, 1, (float*)other, 1, (float*)in, 1), launch());
        for (int* host : {managed, mapped})
            SHOW("host's input", for (int i = 0; i < 4; ++i) *host = i, scale<<<1, 1>>>(host, out, 0), cudaDeviceSynchronize());
        int** pointer = make<int*>();
        SHOW("indirect input", set(pointer, in), follow<<<1, 1>>>(pointer, out), set(in, 7), follow<<<1, 1>>>(pointer, out));
        SHOW("in place", for (int i = 0; i < 5; ++i) bump<<<1, 1>>>(out));
        SHOW("aliased", for (int i = 0; i < 5; ++i) shift<<<1, 1>>>(out, out));
        SHOW("ping-pong", for (int i = 0; i < 5; ++i) shift<<<1, 1>>>(out, in), shift<<<1, 1>>>(in, out));
        SHOW("atomics", for (int i = 0; i < 5; ++i) count<<<1, 1>>>(out));
        SHOW("printf", for (int i = 0; i < 3; ++i) say<<<1, 1>>>(); cudaDeviceSynchronize());

        long long* time = make<long long>();
        stamp<<<1, 1>>>(time), take<<<1, 1>>>(pointer);
        stamp<<<1, 1>>>(time);
        const long long firstTime = get(time);
        stamp<<<1, 1>>>(time);
        take<<<1, 1>>>(pointer);
        const int* firstPlace = get(pointer);
        take<<<1, 1>>>(pointer);
        printf("clock %d, malloc %d\n", get(time) > firstTime, get(pointer) != firstPlace);
        launch(), cudaFree(in), launch();
        puts(cudaGetErrorName(cudaDeviceSynchronize()));
    })";

TEST(RepeatedLaunch, IsSkippedOnlyIfItWouldChangeNothing) {
    EXPECT_EQ(runSource(kRepeats, {"-I" PRIMER_SOURCE_DIR "/tools/emulator"}).out,
              "same skipped\nbeside others skipped\nread back skipped\n"
              "copied input 2\nfilled output 2\nkernel's input 3\natomic's input 4\n"
              "argument 5\nearlier argument 4\nconstant 8\nlibrary 10\n"
              "host's input 6\nhost's input 6\nindirect input 7\n"
              "in place 12\naliased 17\nping-pong 27\natomics 32\nagain again again printf 32\n"
              "clock 1, malloc 1\ncudaErrorIllegalAddress\n");
}

}  // namespace
}  // namespace primer::test
