// nvcc refuses each marked line. So does cpu-nvcc, with the words after the mark.
__device__ int onDevice(int x) {
    return x;
}
__global__ void kernel(int* /*out*/) {}
void plain() {}

struct Point {
    __device__ int length() const { return 1; }
};

__global__ void callsAKernel(int* out) {
    kernel(out);  // REFUSED: declare it __device__ instead
}

int main() {
    onDevice(1);            // REFUSED: host code calls a device function
    Point().length();       // REFUSED: declare it __host__ __device__
    kernel(nullptr);        // REFUSED: kernel<<<blocks, threads>>>
    plain<<<1, 1>>>();      // REFUSED: is launched, but it is not a kernel
    onDevice<<<1, 1>>>(1);  // REFUSED: is launched, but it is not a kernel
}
