__global__ void flip(int height, int width, const unsigned char* in, unsigned char* out) {
    // TODO: find this thread's column and row, and write that pixel of `out`.
}

// Both images are on the GPU, stored row after row.
void mirrorNegative(int height, int width, const unsigned char* in, unsigned char* out) {
    const dim3 threads(16, 16);
    const dim3 blocks(1, 1);  // TODO: enough to cover the image
    flip<<<blocks, threads>>>(height, width, in, out);
}
