primer_add_sample(attention LADDER TENSOR_CORES
  KERNELS attention.cu unfused.cu fused.cu mma.cu staged.cu
  HOPPER_KERNELS wgmma.cu overlapped.cu persistent.cu ping_pong.cu
  HOST problem.cpp)
