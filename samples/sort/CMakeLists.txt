primer_add_sample(sort KERNELS split.cu radix.cu coalesced.cu onesweep.cu fitted.cu)
