# What the tools and the tests share, and what needs POSIX.
add_library(primer_support STATIC process.cpp scratch_folder.cpp)
target_include_directories(primer_support PUBLIC ..)
primer_enable_warnings(primer_support)
target_link_libraries(primer_support PUBLIC ${PRIMER_FILESYSTEM_LIBRARY})
