// A float4 moves in one request, a struct of three floats in three.
struct Point {
    float x, y, z;
};

__device__ float4 twice(float4 v) {
    return make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
}

__global__ void mix(const float4* in, Point* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 v = twice(in[i]);
    const Point p = {v.x + v.w, v.y, v.z};
    out[i] = p;
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 1 << 20);
    cudaMalloc(&out, 1 << 20);
    cudaMemset(in, 0, 1 << 20);
    cudaMemset(out, 0, 1 << 20);
    mix<<<4, 128>>>(reinterpret_cast<float4*>(in), reinterpret_cast<Point*>(out));
    return cudaDeviceSynchronize();
}
