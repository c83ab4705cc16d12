// GC content: one stream looks for G, the other for C, in the same strand.
#include <cstdio>
#include <string>

__global__ void count_base(const char* dna, int len, char base, unsigned* hits) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < len; i += gridDim.x * blockDim.x)
        if (dna[i] == base) atomicAdd(hits, 1u);
}

int main() {
    std::string strand;
    for (int i = 0; i < 90; i++) strand += "GATTACAGGC";
    const int len = strand.size();

    char* dna;
    unsigned* hits;
    cudaMalloc(&dna, len);
    cudaMalloc(&hits, sizeof *hits);
    cudaStream_t for_g, for_c;
    cudaStreamCreate(&for_g);
    cudaStreamCreate(&for_c);
    cudaMemcpy(dna, strand.data(), len, cudaMemcpyHostToDevice);
    cudaMemset(hits, 0, sizeof *hits);

    count_base<<<2, 64, 0, for_g>>>(dna, len, 'G', hits);
    count_base<<<3, 32, 0, for_c>>>(dna, len, 'C', hits);
    cudaStreamSynchronize(for_c);
    cudaStreamSynchronize(for_g);

    unsigned gc = 0;
    cudaMemcpy(&gc, hits, sizeof gc, cudaMemcpyDeviceToHost);
    printf("%u of %d bases are G or C\n", gc, len);
    cudaStreamDestroy(for_g);
    cudaStreamDestroy(for_c);
    cudaFree(hits);
    cudaFree(dna);
}
