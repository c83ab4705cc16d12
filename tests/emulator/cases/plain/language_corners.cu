// Flags: --extended-lambda -w
// Corners of the language where two compilers could disagree with no message.
// Lint: plain clang cannot compile this file.
#include <climits>
#include <cstdio>
#include <type_traits>

struct Fields {
    int low : 3;
    unsigned middle : 7;
    long long high : 40;
};
struct alignas(32) Wide {
    char tag;
    double values[3];
};
struct __attribute__((packed)) Packed {
    char tag;
    int value;
};
struct Empty {};
union Bits {
    float number;
    unsigned char bytes[4];
};

__global__ void parameters(char letter, Empty, Wide wide, bool flag, Fields fields, Packed packed,
                           Bits bits, short small, __int128 huge) {
    wide.values[small + 3] += 1;
    printf("parameters %d %d %g %d %d %u %lld %d %x %d %llx\n", letter, wide.tag, wide.values[1],
           flag, fields.low, fields.middle, (long long)fields.high, packed.value, bits.bytes[3],
           small, (long long)(huge >> 64));
    printf("128 bits %llx %llx %g\n", (long long)(huge * huge >> 64), (long long)(huge / 7),
           double(huge));
}

template <typename T>
__device__ T limit = T(7) / 2;
template <typename T>
__constant__ T scale[2];
__managed__ int managed = 3;
__device__ const char* words[] = {"one", "two"};

__device__ int nextTicket() {
    static int ticket = 10;
    return ticket++;
}

__global__ void variables(int one) {
    const int first = nextTicket();
    printf("variables %d %g %g %d %s %d %d\n", limit<int>, limit<float>, scale<double>[one],
           managed++, words[one], first, nextTicket());
}

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() { printf("destroyed\n"); }
};
struct Named {
    __device__ virtual const char* name() const { return "shape"; }
};
struct Square : Named, Shape {
    __device__ explicit Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
    __device__ const char* name() const override { return "square"; }
    int side;
};

__device__ int negated(int x) {
    return -x;
}
__device__ int (*operation)(int) = negated;

__global__ void create(Shape** shape) {
    *shape = new Square(4);
}
__global__ void calls(Shape** shape, int (*function)(int)) {
    int (Shape::*member)() const = &Shape::area;
    const Named* named = static_cast<Square*>(*shape);
    printf("calls %d %s\n", function(((*shape)->*member)()), named->name());
    delete *shape;
}

__global__ void arguments(int n) {
    const auto next = [&] { return n++; };
    const int3 made = make_int3(next(), next(), next());
    printf("order %d %d %d\n", made.x, made.y, made.z);
}

__global__ void constants() {
    float minus = -2.5f, big = 1e20f;
    printf("folded %u %d\n", unsigned(minus), int(big));
    printf("literal %u %d %x\n", unsigned(-2.5f), int(1e20f), 1u << 32);
}

__global__ void integers(int zero, int least, int minusOne, long long wide) {
    printf("by zero %d %d %u %u\n", 7 / zero, 7 % zero, 7u / zero, 7u % zero);
    printf("by zero, wide %lld %lld\n", wide / zero, wide % zero);
    printf("overflow %d %d %d\n", least / minusOne, least % minusOne, abs(least));
}

struct OnEachSide {
    __host__ __device__ int operator()() const {
#ifdef __CUDA_ARCH__
        return 1;
#else
        return 0;
#endif
    }
};

template <class Function>
__global__ void show(Function function) {
    printf("function %d\n", int(function()));
}

struct Counter {
    __device__ Counter() : value(9) {}
    int value;
};

__global__ void captures() {
    __shared__ Counter shared;
    shared.value = 1;
    const auto read = [=] { return shared.value; };
    shared.value = 2;
    printf("shared, not copied %d\n", read());
}

template <class T>
void launchLambdas(T base) {
    const char letter = 1;
    T many[3] = {base, base, base};
    show<<<1, 1>>>([=] __device__ { return many[2] + letter; });
    show<<<1, 1>>>([=] __host__ __device__ { return base * 2; });
}

int main() {
    parameters<<<1, 1>>>(char(200), {}, {5, {1, 2, 3}}, true, {-3, 100, -5}, {1, 77}, {-2.0f}, -2,
                         __int128(0x123456789) << 48);
    const double scales[] = {0.5, 0.25};
    cudaMemcpyToSymbol(scale<double>, scales, sizeof scales);
    variables<<<1, 1>>>(1);
    cudaDeviceSynchronize();
    printf("managed %d\n", managed);

    Shape** shape;
    cudaMalloc(&shape, sizeof *shape);
    int (*function)(int);
    cudaMemcpyFromSymbol(&function, operation, sizeof function);
    create<<<1, 1>>>(shape);
    calls<<<1, 1>>>(shape, function);
    arguments<<<1, 1>>>(1);
    constants<<<1, 1>>>();
    integers<<<1, 1>>>(0, INT_MIN, -1, 1LL << 40);
    show<<<1, 1>>>(OnEachSide());
    captures<<<1, 1>>>();
    launchLambdas(20);
    launchLambdas(1.5);
    cudaDeviceSynchronize();
    cudaFree(shape);
}
