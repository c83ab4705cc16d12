#include <iostream>

struct Oven {
    int degrees;
    int minutes;
};

__global__ void heatDose(const Oven* oven, int* dose) {
    dose[threadIdx.x] = (oven->degrees - 5 * threadIdx.x) * oven->minutes;  // FAULT
}

int main() {
    Oven* oven;
    int* dose;
    cudaMallocManaged(&oven, sizeof(Oven));
    cudaMallocManaged(&dose, 16 * sizeof(int));
    oven->degrees = 180;
    oven->minutes = 20;

    heatDose<<<1, 8>>>(oven, dose);  // FAULT
    oven->degrees = 220;             // FAULT
    heatDose<<<1, 8>>>(oven, dose + 8);
    cudaDeviceSynchronize();

    std::cout << "cake " << dose[0] << "\nbread " << dose[8] << "\n";
    cudaFree(dose);
    cudaFree(oven);
    return 0;
}

// Expect missing-wait-on-the-host: cudaDeviceSynchronize
