# In /usr/local/bin, say, this program would hide the system's sort.
primer_add_sample(sort DESTINATION libexec/cuda-primer
  KERNELS split.cu radix.cu coalesced.cu onesweep.cu fitted.cu)
