# What the tools and the tests share, and what needs POSIX.
add_library(primer_support STATIC installation.cpp process.cpp scratch_folder.cpp)
target_include_directories(primer_support PUBLIC ..)
target_compile_definitions(primer_support PRIVATE PRIMER_BUILT_WITH_CXX="${CMAKE_CXX_COMPILER}")
primer_enable_warnings(primer_support)
target_link_libraries(primer_support PUBLIC ${PRIMER_FILESYSTEM_LIBRARY})
