#include <cstdio>
#include <vector>

__global__ void paintPosts(int* coats, int first, int last) {
    int post = first + blockIdx.x * blockDim.x + threadIdx.x;
    if (post <= last)      // FAULT
        coats[post] += 1;  // FAULT
}

int main() {
    const int posts = 200, middle = posts / 2;
    std::vector<int> coats(posts, 1);
    int* d;
    cudaMalloc(&d, posts * sizeof(int));
    cudaStream_t left, right;
    cudaStreamCreate(&left);
    cudaStreamCreate(&right);
    cudaMemcpy(d, coats.data(), posts * sizeof(int), cudaMemcpyHostToDevice);

    paintPosts<<<2, 64, 0, left>>>(d, 0, middle);           // FAULT
    paintPosts<<<2, 64, 0, right>>>(d, middle, posts - 1);  // FAULT
    cudaStreamSynchronize(left);
    cudaStreamSynchronize(right);

    cudaMemcpy(coats.data(), d, posts * sizeof(int), cudaMemcpyDeviceToHost);
    printf("coats %d %d %d\n", coats[middle - 1], coats[middle], coats[middle + 1]);
    cudaStreamDestroy(left);
    cudaStreamDestroy(right);
    cudaFree(d);
}

// Expect missing-wait-between-streams: Different streams do not wait
