# What is installed beside the programs, and the .tar.gz and .deb that hold it all.
include(CMakePackageConfigHelpers)

install(DIRECTORY common/include/ DESTINATION include)

set(version_file "${PROJECT_BINARY_DIR}/CudaPrimerConfigVersion.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/CudaPrimerConfig.cmake "${version_file}" DESTINATION lib/cmake/CudaPrimer)

set(CPACK_PACKAGE_NAME cuda-primer)
set(CPACK_PACKAGE_CONTACT "The CUDA Primer authors")
set(CPACK_PACKAGE_VENDOR "The CUDA Primer authors")
set(CPACK_PACKAGE_FILE_NAME
  cuda-primer-${PROJECT_VERSION}-${PRIMER_BACKEND}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_GENERATOR TGZ)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libstdc++6")
if(LibArchive_FOUND)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libarchive13 | libarchive13t64")
endif()
if(PRIMER_UTF8PROC_LIBRARY MATCHES "[.]so$")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libutf8proc2 | libutf8proc3")
endif()
if(PRIMER_PCRE2_LIBRARY MATCHES "[.]so$")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libpcre2-8-0")
endif()
if(PRIMER_EXIF_LIBRARY AND PRIMER_EXIF_DIR)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libexif12")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, bubblewrap, cmake, make")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()

# The .deb precompiles the emulator's headers where it is installed. apt sets the compilers up
# before that only if they are dependencies.
if(PRIMER_HAS_EMULATOR)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", g++, binutils")
  if(PRIMER_LLVM_DIR MATCHES "^/usr/lib/llvm-([0-9]+)$")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", clang-${CMAKE_MATCH_1}, llvm-${CMAKE_MATCH_1}")
  endif()
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    "${PROJECT_SOURCE_DIR}/cmake/debian/postinst" "${PROJECT_SOURCE_DIR}/cmake/debian/prerm")
endif()

# Names such as hello would clash in /usr/bin.
set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_BINARY_DIR}/CPackPrefix.cmake")
file(CONFIGURE OUTPUT "${CPACK_PROJECT_CONFIG_FILE}" CONTENT [[
if(CPACK_GENERATOR STREQUAL DEB)
  set(CPACK_PACKAGING_INSTALL_PREFIX /opt/cuda-primer)
endif()
]])
include(CPack)
