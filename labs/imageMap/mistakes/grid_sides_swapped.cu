// The grid's x side is made from the height.
// Diagnosis: tail-missing

__global__ void flip(int height, int width, const unsigned char* in, unsigned char* out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = 255 - in[y * width + (width - 1 - x)];
}

void mirrorNegative(int height, int width, const unsigned char* in, unsigned char* out) {
    const dim3 threads(16, 16);
    const dim3 blocks((height + threads.y - 1) / threads.y, (width + threads.x - 1) / threads.x);
    flip<<<blocks, threads>>>(height, width, in, out);
}
