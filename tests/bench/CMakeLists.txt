add_library(bench_peers STATIC)
primer_target_sources(bench_peers cub_peers.cu)
set_target_properties(bench_peers PROPERTIES CUDA_STANDARD 17)

add_executable(bench main.cpp contest.cpp copies.cpp elementwise.cpp)
primer_use_program_headers(bench)
target_include_directories(bench PRIVATE "${PROJECT_SOURCE_DIR}/samples")
target_link_libraries(bench PRIVATE
  primer_app bench_peers bandwidthTest_host scalarMultiply_kernels vectorAdd_kernels)
