__global__ void square(int* values) {
    values[threadIdx.x] = static_cast<int>(threadIdx.x * threadIdx.x);
}

void fillWithSquares(int* values, int count) {
    square<<<1, count>>>(values);
}
