primer_add_sample(hello KERNELS hello.cu)
