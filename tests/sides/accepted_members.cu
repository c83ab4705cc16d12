// nvcc accepts a member function that has __device__ on only one of its two declarations.
struct Counter {
    __device__ int first();
    int second();
    __device__ int zero() { return 0; }
};

int Counter::first() {
    return zero();
}

__device__ int Counter::second() {
    return 1;
}

__global__ void count(int* out) {
    Counter counter;
    *out = counter.first() + counter.second();
}
