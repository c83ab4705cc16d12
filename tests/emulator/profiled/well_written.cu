// Textbook kernels that a teacher would accept. None may get a finding, even at awkward sizes.
constexpr int kTile = 16;

__global__ void scale(const float* in, const float* factor, float* out, int size) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) out[i] = *factor * in[i];
}

__global__ void lengths(const float4* points, float* out, int size) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) out[i] = points[i].x * points[i].x + points[i].y * points[i].y + points[i].z;
}

__global__ void greys(const float* rgb, float* out, int size) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) out[i] = (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3;
}

__global__ void smooth(const unsigned char* in, unsigned char* out, int size) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i + 1 < size) out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
}

__global__ void transposePadded(const float* in, float* out, int side) {
    __shared__ float tile[32][33];
    const int left = blockIdx.x * 32;
    const int top = blockIdx.y * 32;
    const int x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += blockDim.y) {
        if (top + y < side && left + x < side) tile[y][x] = in[(top + y) * side + left + x];
    }
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += blockDim.y) {
        if (left + y < side && top + x < side) out[(left + y) * side + top + x] = tile[x][y];
    }
}

__global__ void multiplyTiled(const float* a, const float* b, float* c, int side) {
    __shared__ float left[kTile][kTile];
    __shared__ float right[kTile][kTile];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int row = blockIdx.y * kTile + y;
    const int column = blockIdx.x * kTile + x;
    float sum = 0;
    for (int start = 0; start < side; start += kTile) {
        left[y][x] = row < side && start + x < side ? a[row * side + start + x] : 0;
        right[y][x] = column < side && start + y < side ? b[(start + y) * side + column] : 0;
        __syncthreads();
        for (int k = 0; k < kTile; ++k) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    if (row < side && column < side) c[row * side + column] = sum;
}

__global__ void sumFolded(const float* in, float* total) {
    __shared__ float values[256];
    const unsigned t = threadIdx.x;
    values[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) values[t] += values[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(total, values[0]);
}

__global__ void sumByWarps(const float* in, float* total) {
    float sum = in[blockIdx.x * blockDim.x + threadIdx.x];
    for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0U, sum, half);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void countPrivately(const unsigned* values, unsigned* counts) {
    __shared__ unsigned own[256];
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    own[threadIdx.x] = 0;
    __syncthreads();
    const unsigned mixed = (values[i] + i) * i * 2654435761U;
    atomicAdd(&own[mixed >> 24], 1U);
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

__global__ void scatterAdd(float* out) {
    atomicAdd(&out[blockIdx.x * blockDim.x + threadIdx.x], 1.0F);
}

__global__ void clearSome(const unsigned* in, float* out) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if ((in[i] + i) * 2654435761U >> 29 == 0) out[i] = 0;
}

__global__ void clearOne(float* total) {
    *total = 0;
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 1 << 20);
    cudaMalloc(&out, 1 << 20);
    cudaMemset(in, 0, 1 << 20);
    cudaMemset(out, 0, 1 << 20);
    scale<<<16, 256>>>(in + 1, in, out + 3, 4001);
    lengths<<<16, 256>>>(reinterpret_cast<float4*>(in), out, 4001);
    greys<<<16, 256>>>(in, out, 4001);
    smooth<<<16, 256>>>(reinterpret_cast<unsigned char*>(in), reinterpret_cast<unsigned char*>(out),
                        4001);
    transposePadded<<<dim3(4, 4), dim3(32, 8)>>>(in, out, 101);
    multiplyTiled<<<dim3(6, 6), dim3(kTile, kTile)>>>(in, in + 10000, out, 83);
    clearOne<<<1, 1>>>(out);
    sumFolded<<<64, 256>>>(in, out);
    sumFolded<<<64, 64>>>(in, out);
    sumByWarps<<<64, 256>>>(in, out);
    countPrivately<<<64, 256>>>(reinterpret_cast<unsigned*>(in), reinterpret_cast<unsigned*>(out));
    clearSome<<<64, 256>>>(reinterpret_cast<unsigned*>(in), out);
    scatterAdd<<<16, 256>>>(out);
    return cudaDeviceSynchronize();
}
