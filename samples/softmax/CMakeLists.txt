primer_add_sample(softmax LADDER
  KERNELS thread_per_row.cu block_per_row.cu online.cu registers.cu on_chip.cu)
