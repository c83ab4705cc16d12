// Functions, members, constants and types that differ between the host and the device.
#include <cstdio>

#ifdef __CUDA_ARCH__
#define SIDE 'D'
#define TABLE __constant__
typedef float Real;
constexpr int kWidth = 32;
inline __device__ int lowestBit(unsigned bits) {
    return __ffs(bits);
}
#else
#define SIDE 'H'
#define TABLE const
typedef double Real;
constexpr int kWidth = 1;
#endif

TABLE int kPrimes[] = {2, 3, 5, 7};
constexpr int kTwice = 2 * kWidth;

namespace shapes {

template <typename T>
struct Box {
    static constexpr char kSide = SIDE;

    __host__ __device__ explicit Box(T first) : value{first} { madeOn = SIDE; }
    __host__ __device__ T operator()(T more) const { return value + more + kTwice; }
    __host__ __device__ char where() const;

    T value;
    char madeOn;
};

template <typename T>
__host__ __device__ char Box<T>::where() const {
    return kSide;
}

}  // namespace shapes

__host__ __device__ int firstSet(unsigned bits) {
    int place = 0;
    if (bits == 0) goto done;
#ifdef __CUDA_ARCH__
    place = lowestBit(bits);
#else
    for (place = 1; bits % 2 == 0; bits /= 2) ++place;
#endif
done:
    return place;
}

__host__ __device__ void describe(const shapes::Box<int>& given) {
    const shapes::Box<int> own(100);
    printf("%c: made on %c and %c, used on %c, sum %d, %d bytes, prime %d, bit %d\n", SIDE,
           given.madeOn, own.madeOn, given.where(), given(1), static_cast<int>(sizeof(Real)),
           kPrimes[given.value % 4], firstSet(40));
}

__global__ void describeOnDevice(shapes::Box<int> box) {
#if __CUDA_ARCH__ >= 700
    describe(box);
#endif
}

int main() {
    const shapes::Box<int> box(10);
    describe(box);
    describeOnDevice<<<1, 1>>>(box);
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
