primer_add_sample(transpose LADDER KERNELS transpose.cu)
