primer_add_sample(softmax
  KERNELS thread_per_row.cu block_per_row.cu online.cu registers.cu on_chip.cu)
