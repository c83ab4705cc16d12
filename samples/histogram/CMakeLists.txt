primer_add_sample(histogram LADDER KERNELS histogram.cu)
