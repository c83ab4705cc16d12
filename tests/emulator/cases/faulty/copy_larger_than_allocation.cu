#include <iostream>
#include <vector>

__global__ void toFahrenheit(float* t) {
    t[threadIdx.x] = t[threadIdx.x] * 1.8f + 32.0f;
}

int main() {
    const int week = 7 * 24, year = 365 * 24;
    std::vector<float> hourly(year, 20.0f);
    float* firstWeek;
    cudaMalloc(&firstWeek, week * sizeof(float));  // FAULT
    cudaMemcpy(firstWeek, hourly.data(), week * sizeof(float), cudaMemcpyHostToDevice);

    toFahrenheit<<<1, week>>>(firstWeek);
    cudaDeviceSynchronize();

    const size_t bytes = hourly.size() * sizeof(float);
    cudaMemcpy(hourly.data(), firstWeek, bytes, cudaMemcpyDeviceToHost);  // FAULT
    std::cout << "Monday noon " << hourly[12] << " F" << std::endl;
    cudaFree(firstWeek);
    return 0;
}

// Expect cuda-error: source is too small
