#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char sex;
    double kg;
    short doses;
} Pet;

__global__ void visit(const Pet* before, Pet* after) {
    int p = threadIdx.x;
    after[p].sex = before[p].sex;
    after[p].kg = before[p].kg + 0.25;
    after[p].doses = before[p].doses + 1;
}

int main() {
    int n = 10;
    size_t size = n * sizeof(Pet);
    Pet *in = (Pet*)malloc(size), *out = (Pet*)malloc(size);
    for (int p = 0; p < n; p++) {
        in[p].sex = p % 2 ? 'F' : 'M';
        in[p].kg = 2.5 + p;
        in[p].doses = p % 4;
    }
    Pet *d_in, *d_out;
    cudaMalloc(&d_in, size);
    cudaMalloc(&d_out, size);
    cudaStream_t vet;
    cudaStreamCreateWithFlags(&vet, cudaStreamNonBlocking);

    cudaMemcpyAsync(d_in, in, size, cudaMemcpyHostToDevice, vet);
    visit<<<1, n, 0, vet>>>(d_in, d_out);
    cudaMemcpyAsync(out, d_out, size, cudaMemcpyDeviceToHost, vet);
    cudaStreamSynchronize(vet);

    Pet last = out[n - 1];
    printf("%c %.2f kg, %d doses\n", out[0].sex, out[0].kg, out[0].doses);
    printf("%c %.2f kg, %d doses\n", last.sex, last.kg, last.doses);
    cudaStreamDestroy(vet);
    cudaFree(d_in);
    cudaFree(d_out);
    free(in);
    free(out);
    return 0;
}
