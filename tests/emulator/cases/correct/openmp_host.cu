// Flags: -Xcompiler -fopenmp
// OpenMP in host code, with a launch from each thread.
#include <omp.h>

#include <cstdio>

__global__ void square(int* value) {
    *value *= *value;
}

int main() {
    int squares = 0, singles = 0;
#pragma omp parallel num_threads(3) reduction(+ : squares)
    {
        int value = omp_get_thread_num() + 1, *device;
        cudaMalloc(&device, sizeof value);
        cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice);
        square<<<1, 1>>>(device);
        cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
        cudaFree(device);
        squares += value;
#pragma omp single
        ++singles;
#pragma omp parallel if (false)
#pragma omp critical
        singles += 10 * omp_get_num_threads();
    }
    printf("%d %d\n", squares, singles);

    omp_set_num_threads(4);
    for (const int n : {0, 3, 10}) {
        long equal = 0, chunks = 0, dynamic = 0;
        int last = -1;
#pragma omp parallel for reduction(+ : equal) lastprivate(last)
        for (int i = 1; i <= n; ++i) equal += last = i;
#pragma omp parallel for schedule(static, 2) reduction(+ : chunks)
        for (size_t i = n; i > 0; --i) chunks += i;
#pragma omp parallel for schedule(dynamic, 3) collapse(2) reduction(+ : dynamic)
        for (int i = 0; i < n; ++i)
            for (int j = 0; j < 2; ++j) dynamic += i + j;
        printf("%ld %ld %ld %d:", equal, chunks, dynamic, n > 0 ? last : 0);
#pragma omp parallel for ordered
        for (int i = 0; i < n; ++i) {
#pragma omp ordered
            printf(" %d", i);
        }
        puts("");
    }

    int parts[2] = {};
#pragma omp parallel sections
    {
#pragma omp section
        parts[0] = 1;
#pragma omp section
        {
#pragma omp task shared(parts)
            parts[1] = 2;
#pragma omp taskwait
        }
    }
    printf("%d %d\n", parts[0], parts[1]);
}
