// The mistakes of a first course's kernels. Each kernel is right unless its flag is set.
#include <cstring>
#include <string>

// clang-format off
__global__ void sumFour(const float* in, float* out, bool setsFirst) {
    float sum;
    if (setsFirst) *out = 0;
    else for (int i = 0; i < 4; ++i) sum += in[i];  // unsetSum use-of-an-uninitialised-variable
    if (!setsFirst) *out = sum;
}

template <class Body>
__device__ float pullOf(const Body* bodies) {
    float3 force;
    for (int i = 0; i < 4; ++i) force.x += bodies[i].x;  // unsetMember use-of-an-uninitialised-variable
    return force.x;
}

__global__ void pull(float4* bodies) {
    bodies[4].x = pullOf(bodies);
}

__global__ void waitInGuard(int* data, unsigned count) {
    if (threadIdx.x < count) {
        __syncthreads();  // guardedBarrier divergent-barrier
        data[threadIdx.x] = 1;
    }
}

__global__ void waitTwice(int* data, unsigned count) {
    if (threadIdx.x < count) {
        data[threadIdx.x] = 1;
        __syncthreads();  // extraBarrier divergent-barrier
    }
    __syncthreads();
}

__global__ void addPairs(int* data, unsigned mask) {
    int value = data[threadIdx.x];
    if (threadIdx.x < 16) value += __shfl_xor_sync(mask, value, 1);  // wideMask divergent-barrier-within-a-warp
    __syncthreads();
    data[threadIdx.x] = value;
}

__global__ void shiftDown(int* data, unsigned count) {
    if (threadIdx.x >= count) return;
    data[threadIdx.x] = __shfl_down_sync(~0U, data[threadIdx.x], 1);  // exitedLane shuffle-from-an-absent-lane
}

__global__ void stage(const int* data, unsigned column) {
    __shared__ int row[64], tile[2][16];
    extern __shared__ int staged[];
    row[threadIdx.x] = data[threadIdx.x];  // blockTooWide out-of-bounds-shared-write
    staged[threadIdx.x] = data[threadIdx.x];  // sizeInElements out-of-bounds-shared-write
    if (threadIdx.x == 0) tile[0][column] = 1;  // pastRow out-of-bounds-array-index
}

__global__ void count(int* total, bool isAtomic) {
    if (isAtomic) atomicAdd(total, 1);
    else ++*total;  // plainCounter race-on-global-memory
}

__global__ void countInBlock(int* total, bool skipsBarrier) {
    __shared__ int own;
    if (threadIdx.x == 0) own = 0;
    if (!skipsBarrier) __syncthreads();
    atomicAdd(&own, 1);  // clearedLate race-on-shared-memory
    __syncthreads();
    if (threadIdx.x == 0) *total = own;
}

__global__ void clearAndCount(int* total, bool fences) {
    if (blockIdx.x == 0 && threadIdx.x == 0) *total = 0;
    if (fences) __threadfence();
    __syncthreads();
    atomicAdd(total, 1);  // clearedInKernel race-on-global-memory, clearedAndFenced race-on-global-memory
}

__global__ void subtractMaximum(int* values, int* maximum) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicMax(maximum, values[i]);  // maximumTooSoon race-on-global-memory
    __syncthreads();
    values[i] -= *maximum;
}

__global__ void addUnderLock(int* lockAndSum, bool unlocksFirst) {
    while (atomicCAS(lockAndSum, 0, 1) != 0) continue;
    __threadfence();
    if (unlocksFirst) atomicExch(lockAndSum, 0);
    lockAndSum[1] += 1;  // afterUnlock race-on-global-memory
    __threadfence();
    if (!unlocksFirst) atomicExch(lockAndSum, 0);
}

// Its first race to show is within a warp, but no barrier would mend it.
__global__ void smooth(const float* in, float* out, int size) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i + 1 < size) out[i] = in[i - 1] + in[i + 1] + i;  // inPlace race-on-global-memory
}

// Each block reads its own run of the array, and the last one then writes in the first one's.
__global__ void overwriteInput(int* values, int* out, unsigned place) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < 100) out[i] = values[i];
    if (i == 127) values[place] = 1;  // inputOverwritten race-on-global-memory
}

// As in `smooth`, but __syncwarp would not be enough.
__global__ void multiplyTiles(const float* in, float* out, bool skipsBarrier) {
    __shared__ float left[16][16], right[16][16];
    const int x = threadIdx.x, y = threadIdx.y;
    float sum = 0;
    for (int round = 0; round < 2; ++round) {
        left[y][x] = in[x] + round;
        right[y][x] = in[y] + round;
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];  // tileReused race-on-shared-memory
        if (!skipsBarrier) __syncthreads();
    }
    out[16 * y + x] = sum;
}

__global__ void sumTree(int* out, unsigned filled, bool trustsLastWarp) {
    __shared__ int sums[64];
    volatile int* live = sums;
    const unsigned t = threadIdx.x;
    if (t < filled) sums[t] = t;
    __syncthreads();
    for (unsigned gap = 32; gap > 0; gap /= 2) {
        if (t < gap) live[t] += live[t + gap];  // partlyFilled read-of-uninitialised-shared-memory, lastWarp race-on-shared-memory
        if (!trustsLastWarp) __syncthreads();
    }
    if (t == 0) *out = sums[0];
}

// A wide access comes first, and a narrow one then uses a part of it.
__global__ void readPartOfVector(int* out, bool skipsBarrier) {
    __shared__ int4 vectors[64];
    vectors[threadIdx.x] = make_int4(1, 2, 3, 4);
    if (!skipsBarrier) __syncthreads();
    if (threadIdx.x == 63) *out = reinterpret_cast<short*>(vectors)[7];  // partOfVector race-on-shared-memory
}

__global__ void copyVectors(const float* from, float4* to, int stride) {
    to[threadIdx.x] = *reinterpret_cast<const float4*>(from + threadIdx.x * stride);  // oddStride misaligned-access, pastVectors out-of-bounds-global-write
}

__global__ void addPrevious(const int* in, int* out, unsigned gap) {
    out[threadIdx.x] += in[threadIdx.x - gap];  // wraps out-of-bounds-global-read, neverCleared read-of-uninitialised-global-memory
}

__global__ void copy(const int* in, int* out) {
    out[threadIdx.x] = in[threadIdx.x];  // sizeInBytes out-of-bounds-global-read, freed use-after-free, hostArray host-pointer-used-in-a-kernel, hostConstant host-pointer-used-in-a-kernel
}

__global__ void tally(int* bins, int factor) {
    const long long product = static_cast<int>(threadIdx.x) * factor;
    atomicAdd(&bins[product / factor % 7], 1);  // overflow out-of-bounds-global-write
}

__global__ void raise(int* rows, size_t stride) {
    rows[blockIdx.x * stride + threadIdx.x] += 1;  // noPitch read-of-uninitialised-global-memory, pitchInElements out-of-bounds-global-read
}

__device__ __noinline__ int nodesBelow(int depth) {
    return depth == 0 ? 1 : nodesBelow(depth - 1) % 1000 * 2 + 1;  // tooDeep stack-overflow
}

__global__ void countNodes(int* out, int depth) {
    *out = nodesBelow(depth);
}

struct List {
    int count;
    int* values;
};
struct Matrix {
    int rows, columns;
    int* values;
};
struct Shape {
    __host__ __device__ virtual int corners() const { return 4; }
};

template <class Holder>
__global__ void clearFirst(const Holder* holder) {
    holder->values[0] = 0;  // innerPointer host-pointer-used-in-a-kernel, afterTwoInts host-pointer-used-in-a-kernel
}

__global__ void clearByValue(List list) {
    list.values[0] = 0;  // byValue host-pointer-used-in-a-kernel
}

__global__ void readCount(const List& list, int* out) {
    *out = list.count;  // byReference host-pointer-used-in-a-kernel
}

__global__ void clearRows(int** rows) {
    rows[threadIdx.x][0] = 0;  // hostRows host-pointer-used-in-a-kernel
}

__global__ void askShape(const Shape* shape, int* out) {
    *out = shape->corners();  // hostObject host-pointer-used-in-a-kernel
}

template <class T = int>
T* allocate(size_t bytes = 1024, bool clears = true) {
    T* values;
    cudaMalloc(&values, bytes);
    if (clears) cudaMemset(values, 0, bytes);
    return values;
}

template <class T>
T* upload(const T& value) {
    T* copy = allocate<T>(sizeof(T));
    cudaMemcpy(copy, &value, sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

const int kPrimes[4] = {2, 3, 5, 7};

int main(int /*argc*/, char** argv) {
    const std::string mistake = argv[1];
    const auto is = [&](const char* name) { return mistake == name; };
    int* data = allocate();
    float* reals = allocate<float>();

    sumFour<<<1, 1>>>(reals, reals + 4, !is("unsetSum"));
    if (is("unsetMember")) pull<<<1, 1>>>(allocate<float4>());
    waitInGuard<<<1, 64>>>(data, is("guardedBarrier") ? 50 : 64);
    waitTwice<<<1, 64>>>(data, is("extraBarrier") ? 32 : 64);
    addPairs<<<1, 32>>>(data, is("wideMask") ? ~0U : 0xffff);
    shiftDown<<<1, 32>>>(data, is("exitedLane") ? 20 : 32);
    stage<<<1, 64 + is("blockTooWide"), is("sizeInElements") ? 64 : 260>>>(data, 15 + is("pastRow"));
    count<<<4, 64>>>(data, !is("plainCounter"));
    countInBlock<<<1, 64>>>(data, is("clearedLate"));
    clearAndCount<<<1 + is("clearedInKernel"), 64>>>(data, false);
    clearAndCount<<<1 + is("clearedAndFenced"), 64>>>(data, true);
    subtractMaximum<<<1 + is("maximumTooSoon"), 32>>>(data + 1, data);
    addUnderLock<<<2, 64>>>(allocate(), is("afterUnlock"));
    smooth<<<4, 64>>>(reals, is("inPlace") ? reals : allocate<float>(), 256);
    overwriteInput<<<2, 64>>>(allocate(), data, is("inputOverwritten") ? 40 : 100);
    multiplyTiles<<<1, dim3(16, 16)>>>(reals, allocate<float>(), is("tileReused"));
    sumTree<<<1, 64>>>(data, is("partlyFilled") ? 50 : 64, is("lastWarp"));
    readPartOfVector<<<1, 64>>>(data, is("partOfVector"));
    copyVectors<<<1, 4 + is("pastVectors")>>>(reals, allocate<float4>(64), is("oddStride") ? 6 : 8);
    addPrevious<<<1, 32>>>(data, allocate(128, !is("neverCleared")), is("wraps"));
    int* in = allocate(is("sizeInBytes") ? 4 : 16);
    if (is("freed")) cudaFree(in);
    copy<<<1, 4>>>(is("hostArray") ? new int[4] : is("hostConstant") ? kPrimes : in, data);
    tally<<<1, 32>>>(allocate(28), is("overflow") ? 100'000'000 : 1000);
    countNodes<<<1, 1>>>(data, is("tooDeep") ? 500 : 10);

    int* rows;
    size_t pitch;
    cudaMallocPitch(&rows, &pitch, 40, 4);
    cudaMemset2D(rows, pitch, 0, 40, 4);
    raise<<<4, 10>>>(rows, is("noPitch") ? 10 : is("pitchInElements") ? pitch : pitch / sizeof(int));

    // The padding after `count` keeps half of an old pointer, as it often does on the stack.
    List list;
    list.values = is("innerPointer") ? new int[4] : data;
    std::memcpy(&list, static_cast<const void*>(&list.values), sizeof(int*));
    list.count = 4;
    clearFirst<<<1, 1>>>(upload(list));
    clearFirst<<<1, 1>>>(upload(Matrix{100000, 8, is("afterTwoInts") ? new int[800000] : data}));
    clearByValue<<<1, 1>>>({4, is("byValue") ? new int[4] : data});
    if (is("byReference")) readCount<<<1, 1>>>(list, data);
    int* table[2];
    for (int*& row : table) row = is("hostRows") ? new int[4] : allocate();
    clearRows<<<1, 2>>>(*upload(table));
    if (is("hostObject")) askShape<<<1, 1>>>(upload(Shape()), data);
    return cudaDeviceSynchronize();
}
// clang-format on

// unsetSum says `sum`
// unsetMember says `force`
// extraBarrier says waits at a different barrier
// exitedLane says lane 20
// blockTooWide says element 64 of `row`
// pastRow says Index 16 is outside an array of type 'int[16]'
// plainCounter says atomicAdd
// plainCounter never says __sync
// clearedInKernel never says __sync
// inPlace says separate output array
// inPlace never says __sync
// inputOverwritten says block (0,0,0), thread (40,0,0) reads
// tileReused says __syncthreads()
// tileReused never says __syncwarp
// lastWarp says __syncwarp()
// lastWarp never says __syncthreads
// wraps says is -1, which as an unsigned number
// hostConstant says host's constants
// overflow says arithmetic overflowed
// noPitch says That distance is the pitch
// pitchInElements says That distance is the pitch
// innerPointer says Copying a struct copies its pointers
// afterTwoInts says Copying a struct copies its pointers
// byValue says passed by value
// byReference says reference parameter
// hostRows says pointers to rows
// hostObject says virtual call
