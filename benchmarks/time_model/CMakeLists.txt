# The time model's benchmarks. No usual build includes them: docs/time-model.md has the commands.

if(PRIMER_BACKEND STREQUAL cuda)
  add_executable(measure-card)
  primer_target_kernels(measure-card
    card/main.cu card/timeline.cu card/arithmetic.cu card/multiprocessor.cu card/memory.cu)
  set_target_properties(measure-card PROPERTIES CUDA_ARCHITECTURES 90a-real CUDA_STANDARD 17)
  target_compile_options(measure-card PRIVATE --extended-lambda)
endif()

add_executable(held-out-third held_out/harness.cpp)
primer_target_kernels(held-out-third held_out/third_pairs.cu)

if(NOT TARGET tensorMatmul)
  return()
endif()
set(first vectorAdd transpose reduction histogram matrixMul softmax tensorMatmul)
set(second scan sort sparse imageFilter attention)
foreach(set first second)
  add_executable(held-out-${set} held_out/harness.cpp held_out/${set}_ladders.cpp)
  primer_target_kernels(held-out-${set} held_out/${set}_labs.cu held_out/${set}_pairs.cu)
  target_include_directories(held-out-${set} PRIVATE ../../samples ../../common)
  list(TRANSFORM ${set} APPEND _kernels)
  target_link_libraries(held-out-${set} PRIVATE ${${set}})
endforeach()
