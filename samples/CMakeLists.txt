add_subdirectory(hello)
add_subdirectory(scalarMultiply)
add_subdirectory(vectorAdd)
add_subdirectory(deviceQuery)
add_subdirectory(bandwidthTest)

add_custom_target(core_samples)
add_dependencies(core_samples hello scalarMultiply vectorAdd deviceQuery bandwidthTest)
