// The result is stored column after column.
// Diagnosis: rows-and-columns-swapped

__global__ void flip(int height, int width, const unsigned char* in, unsigned char* out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[x * height + y] = 255 - in[y * width + (width - 1 - x)];
}

void mirrorNegative(int height, int width, const unsigned char* in, unsigned char* out) {
    const dim3 threads(16, 16);
    const dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
    flip<<<blocks, threads>>>(height, width, in, out);
}
