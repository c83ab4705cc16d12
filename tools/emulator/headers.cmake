# Lays out the emulator's include folder: our headers, and a stand-in for each of NVIDIA's.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" include/*.h)
foreach(header IN LISTS headers)
  configure_file(${header} "${PRIMER_EMULATOR_DIR}/${header}" COPYONLY)
endforeach()

function(primer_stand_in content)
  foreach(header IN LISTS ARGN)
    file(CONFIGURE OUTPUT "${PRIMER_EMULATOR_DIR}/include/${header}" CONTENT "${content}\n")
  endforeach()
endfunction()

function(primer_refuse feature)
  primer_stand_in("#error \"the emulator does not support ${feature}\"" ${ARGN})
endfunction()

primer_stand_in("#include <cuda_runtime.h>"
  builtin_types.h cuda.h cuda_profiler_api.h cuda_runtime_api.h device_atomic_functions.h
  device_functions.h device_launch_parameters.h driver_types.h math_functions.h
  vector_functions.h vector_types.h)

set(thrust binary_search complex copy count device_ptr device_vector execution_policy extrema fill
  find for_each functional gather generate host_vector inner_product random reduce remove replace
  scan sequence sort transform transform_reduce tuple unique iterator/constant_iterator
  iterator/counting_iterator iterator/transform_iterator iterator/zip_iterator)
list(TRANSFORM thrust REPLACE ".+" "thrust/\\0.h")
primer_refuse("Thrust" ${thrust})
primer_refuse("CUB" cub/cub.cuh)
primer_refuse("libcu++" cuda/atomic cuda/barrier cuda/pipeline cuda_pipeline.h)
primer_refuse("tensor cores (WMMA)" mma.h)
primer_refuse("half precision" cuda_fp16.h cuda_bf16.h)
primer_refuse("cooperative groups" cooperative_groups.h cooperative_groups/reduce.h)
primer_refuse("textures" cuda_texture_types.h texture_fetch_functions.h)
primer_refuse("OpenGL interoperation" cuda_gl_interop.h)
primer_refuse("NVIDIA's libraries (cuBLAS, cuFFT, cuRAND and so on)"
  cublas.h cublas_v2.h cudnn.h cufft.h curand.h curand_kernel.h cusolverDn.h cusparse.h npp.h)
