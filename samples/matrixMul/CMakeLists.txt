primer_add_sample(matrixMul KERNELS matrix_mul.cu pipelined.cu)
