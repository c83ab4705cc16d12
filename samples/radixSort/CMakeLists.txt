primer_add_sample(radixSort LADDER KERNELS split.cu radix.cu coalesced.cu onesweep.cu fitted.cu)
