primer_add_sample(sparse LADDER KERNELS by_rows.cu balanced.cu)
