#include <cstdio>

// An odd length, so the two halves meet in the middle of a word.
const int HALF = 13;

__global__ void caesar(char* text, int key) {
    text[threadIdx.x] = 'a' + (text[threadIdx.x] - 'a' + key) % 26;
}

int main() {
    char *hText, *dText;
    cudaHostAlloc((void**)&hText, 2 * HALF + 1, cudaHostAllocDefault);
    cudaMalloc((void**)&dText, 2 * HALF);
    cudaStream_t lanes[2];
    cudaStreamCreate(&lanes[0]);
    cudaStreamCreate(&lanes[1]);

    for (int part = 0; part < 2; part++) {
        int from = part * HALF;
        for (int k = from; k < from + HALF; k++) hText[k] = 'a' + k;
        cudaMemcpyAsync(dText + from, hText + from, HALF, cudaMemcpyHostToDevice, lanes[part]);
        caesar<<<1, HALF, 0, lanes[part]>>>(dText + from, 3);
        cudaMemcpyAsync(hText + from, dText + from, HALF, cudaMemcpyDeviceToHost, lanes[part]);
    }
    hText[2 * HALF] = '\0';
    cudaStreamSynchronize(lanes[0]);
    printf("%.13s\n", hText);
    cudaStreamSynchronize(lanes[1]);
    printf("%s\n", hText);

    cudaStreamDestroy(lanes[0]);
    cudaStreamDestroy(lanes[1]);
    cudaFree(dText);
    cudaFreeHost(hText);
}
