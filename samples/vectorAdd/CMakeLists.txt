primer_add_sample(vectorAdd LADDER KERNELS vector_add.cu)
