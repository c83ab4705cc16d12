# What the tools and the tests share, and what needs POSIX.
add_library(primer_support STATIC
  installation.cpp nvcc_search.cpp process.cpp scratch_folder.cpp shell.cpp)
target_include_directories(primer_support PUBLIC ..)
list(JOIN PRIMER_NVCC_PLACES " " nvcc_places)
target_compile_definitions(primer_support PRIVATE
  PRIMER_BUILT_WITH_CXX="${CMAKE_CXX_COMPILER}" PRIMER_NVCC_PLACES="${nvcc_places}")
primer_enable_warnings(primer_support)
target_link_libraries(primer_support PUBLIC ${PRIMER_FILESYSTEM_LIBRARY})
