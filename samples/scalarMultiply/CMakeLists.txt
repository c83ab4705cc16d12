primer_add_sample(scalarMultiply LADDER KERNELS scalar_multiply.cu scale_array.cu)
