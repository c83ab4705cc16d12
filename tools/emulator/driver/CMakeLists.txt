file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set(common "${PROJECT_SOURCE_DIR}/common")
add_executable(cpu-nvcc ${sources} "${common}/app/output.cpp" "${common}/app/text.cpp")
add_library(profile_comparison OBJECT ../profiler/compare/compare.cpp
  "${common}/app/files.cpp" "${common}/app/table.cpp")
target_include_directories(profile_comparison PRIVATE .. "${common}" "${common}/include")
target_link_libraries(profile_comparison PRIVATE nlohmann_json::nlohmann_json ${PRIMER_FILESYSTEM_LIBRARY})
target_compile_options(profile_comparison PRIVATE -O0)
set_target_properties(profile_comparison PROPERTIES UNITY_BUILD ${PRIMER_UNITY_BUILD})
primer_enable_warnings(profile_comparison)
target_include_directories(cpu-nvcc PRIVATE .. "${common}")
target_link_libraries(cpu-nvcc PRIVATE emulator_ptx profile_comparison primer_support Threads::Threads)
target_compile_definitions(cpu-nvcc PRIVATE PRIMER_VERSION="${PROJECT_VERSION}"
  PRIMER_BUILT_WITH_OBJCOPY="${CMAKE_OBJCOPY}")
target_compile_options(cpu-nvcc PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
set_target_properties(cpu-nvcc PROPERTIES UNITY_BUILD ${PRIMER_UNITY_BUILD})
primer_enable_warnings(cpu-nvcc)
add_dependencies(cpu-nvcc primer_emulator primer_emulator_shared)

# A lab's sandbox cannot write to the emulator's folder, so its headers are precompiled now.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ../include/*.h)
set_target_properties(cpu-nvcc PROPERTIES LINK_DEPENDS "${headers}")
file(CONFIGURE OUTPUT empty.cu CONTENT "")
add_custom_command(TARGET cpu-nvcc POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${PRIMER_EMULATOR_DIR}/precompiled"
  COMMAND cpu-nvcc -c empty.cu --check
  COMMAND cpu-nvcc -c empty.cu --profile)
add_custom_target(lab_headers COMMAND cpu-nvcc --prepare)

install(TARGETS cpu-nvcc DESTINATION bin)
