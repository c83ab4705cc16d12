include(GoogleTest)

if(UNIX)
  add_subdirectory(support)
  add_subdirectory(common)
  add_subdirectory(samples)
endif()
add_subdirectory(bench)
