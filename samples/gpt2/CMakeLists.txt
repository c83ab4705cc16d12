if(NOT TARGET tensorMatmul OR NOT TARGET primer_pcre2)
  message(STATUS "gpt2 is left out: it needs tensorMatmul, attention and the library PCRE2")
  return()
endif()

primer_add_sample(gpt2 TENSOR_CORES
  KERNELS plain.cu cached.cu half.cu fused.cu fused_attention.cu graph.cu choose.cu int8.cu
    prefill.cu prefill_gemm.cu prefill_fused_gemm.cu
  HOST config_file.cpp device_model.cpp generator.cpp reference.cpp safetensors.cpp tensors.cpp
    tokeniser.cpp)
target_link_libraries(gpt2_kernels PUBLIC attention_kernels tensorMatmul_kernels)
target_link_libraries(gpt2_host PRIVATE transpose_kernels primer_pcre2)
