// Flags: --extended-lambda
// Thrust's containers, policies and iterators, mixed with kernels and streams.
#include <thrust/complex.h>
#include <thrust/copy.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/universal_vector.h>

#include <cstdio>
#include <new>
#include <vector>

constexpr int kCount = 100;

__constant__ int offset = 1000;

__global__ void drawNumbers(int* numbers) {
    thrust::minstd_rand engine(42);
    engine.discard(threadIdx.x);
    numbers[threadIdx.x] = engine() % 50;
}

__global__ void sortRows(int* numbers) {
    thrust::sort(thrust::seq, numbers + 10 * threadIdx.x, numbers + 10 * (threadIdx.x + 1));
}

__global__ void square(thrust::complex<float>* numbers) {
    numbers[threadIdx.x] *= numbers[threadIdx.x];
}

struct Product {
    template <typename Pair>
    __device__ int operator()(const Pair& pair) const {
        return thrust::get<0>(pair) * thrust::get<1>(pair) + offset;
    }
};

void show(const char* name, const thrust::device_vector<int>& onDevice) {
    std::vector<int> values(onDevice.size());
    thrust::copy(onDevice.begin(), onDevice.end(), values.begin());
    long sum = 0;
    for (size_t i = 0; i < values.size(); ++i) sum += (i + 1) * values[i];
    printf("%s: %zu values, checksum %ld\n", name, values.size(), sum);
}

void vectors() {
    thrust::device_vector<int> keys(kCount), values(kCount);
    drawNumbers<<<1, kCount>>>(thrust::raw_pointer_cast(keys.data()));
    printf("first key %d\n", int(keys[0]));
    keys[1] = keys[2];
    keys[3] += 7;
    sortRows<<<1, kCount / 10>>>(keys.data().get());
    show("sorted rows", keys);

    const auto pairs = thrust::make_zip_iterator(
        thrust::make_tuple(keys.begin(), thrust::make_counting_iterator(1)));
    thrust::transform(pairs, pairs + kCount, values.begin(), Product());
    thrust::stable_sort_by_key(keys.begin(), keys.end(), values.begin());
    show("values by key", values);
    thrust::exclusive_scan(keys.begin(), keys.end(), values.begin());
    show("scan", values);
    const auto isOdd = [] __device__(int key) { return key % 2 == 1; };
    values.erase(thrust::copy_if(keys.begin(), keys.end(), values.begin(), isOdd), values.end());
    values.push_back(-1);
    show("odd keys", values);
    printf("largest %d\n", int(*thrust::max_element(values.begin(), values.end())));

    const thrust::host_vector<thrust::complex<float>> start(2, thrust::complex<float>(1, 2));
    thrust::device_vector<thrust::complex<float>> numbers = start;
    printf("same on both sides: %d\n", start == numbers);
    square<<<1, 2>>>(numbers.data().get());
    const thrust::complex<float> last = numbers.back();
    printf("square %g%+gi\n", last.real(), last.imag());
}

void pointers() {
    int* raw = nullptr;
    cudaMalloc(&raw, kCount * sizeof(int));
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    drawNumbers<<<1, kCount, 0, stream>>>(raw);
    thrust::sort(thrust::cuda::par.on(stream), raw, raw + kCount);
    const thrust::device_ptr<int> wrapped(raw);
    printf("median %d, sum %d\n", int(wrapped[kCount / 2]),
           thrust::reduce(thrust::device, raw, raw + kCount));

    const thrust::device_ptr<int> total = thrust::device_malloc<int>(1);
    *total = 0;
    int* sum = total.get();
    thrust::for_each(wrapped, wrapped + kCount,
                     [=] __device__(int value) { atomicAdd(sum, value); });
    printf("atomic sum %d\n", int(*total));
    thrust::device_free(total);
    cudaStreamDestroy(stream);
    cudaFree(raw);

    // The algorithm waits, so the host can use managed memory straight after it.
    thrust::universal_vector<int> shared(kCount);
    drawNumbers<<<1, kCount>>>(shared.data().get());
    thrust::inclusive_scan(shared.begin(), shared.end(), shared.begin());
    printf("managed sum %d\n", shared[kCount - 1]);
}

int main() {
    vectors();
    pointers();

    // From left to right, a float sum would give 9998.6.
    const thrust::device_vector<float> tenths(100000, 0.1f);
    printf("float sum %.1f\n", thrust::reduce(tenths.begin(), tenths.end()));
    try {
        const thrust::device_vector<char> huge(size_t{1} << 44);
    } catch (const std::bad_alloc&) {
        printf("no room, and the last error is %s\n", cudaGetErrorName(cudaGetLastError()));
    }
    return 0;
}
