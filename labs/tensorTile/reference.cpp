#include <cuda_fp16.h>

void denseLayer(int rows, int inputs, int outputs, const half* x, const half* weights,
                const float* bias, float* y) {
    for (int row = 0; row < rows; ++row) {
        for (int output = 0; output < outputs; ++output) {
            float sum = bias[output];
            for (int i = 0; i < inputs; ++i)
                sum +=
                    __half2float(x[row * inputs + i]) * __half2float(weights[output * inputs + i]);
            y[row * outputs + output] = sum > 0 ? sum : 0;
        }
    }
}
