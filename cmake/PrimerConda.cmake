# Pinned packages from conda-forge: each is a file's name, and then its SHA-256.
# They are only unpacked, so conda itself is not needed.

# Thrust, CUB and libcu++. These are headers, so the package suits any processor.
set(PRIMER_CCCL_PACKAGES
  cccl-3.1.4-hd4ab2ea_0 2bb5b3e0af37a107b266716ecc4a9532c2b09ca24c9b0004f9e27e132f2d3241)

# For x86-64, with glibc 2.17 or newer. To renew the list, read the output of
#   micromamba create --dry-run --json -n any -c conda-forge clang-19 llvm-tools-19
set(PRIMER_LLVM_PACKAGES
  clang-19-19.1.7-default_h99862b1_8 76136780627eb35712f0575dc193a52b0c1dc72c3c3618265b25b52b2d4b5a8a
  icu-78.3-py310h44b86e0_2 9f07834f0c546ab14d885ce0366285f61f44e326c0edd1fc63b8294e113ae432
  libclang-cpp19.1-19.1.7-default_h99862b1_8 815f4dbfd0061239d825b2d8a13e48253e669cd54c55ec0d3c4c20dc8163cadb
  libgcc-16.2.0-ha9f2e26_7 e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea
  libiconv-1.18-h0cb94f2_3 f943117edb9cd4d9c61cc972eee5a34291dc55ea7a6e9e38da104995841cbcb6
  libllvm19-19.1.7-hf7376ad_2 8310e3bf47af086ef9d4434d69139c888e2c13b66d8815d6dc5e7c272a267538
  liblzma-5.8.3-hb03c661_1 9787df8c22a59c9a70d3e5a10db9ad663485e75e9ccc3f09bd092cb7b95e0dab
  libstdcxx-16.2.0-h934c35e_7 fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745
  libxml2-16-2.15.4-hf3af7cc_1 d1906463070c21f3215cd5de93164f31c44d5bac6ae9b5d8f5adf42b1e304039
  libxml2-2.15.4-h7df9aa5_1 8c32be9e8720bc413d2b4267517459d7d71fad4a5f398a2aa8319b6d7b8a00e6
  libzlib-1.3.2-h25fd6f3_3 eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736
  llvm-tools-19-19.1.7-h3b15d91_2 8e432eb9fe310429dbfa6f99678c509d9e677de81de354f2ed89d5a0a75396de
  zstd-1.5.7-hb78ec9c_7 47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60)

# primer_unpack_conda_packages(FOLDER PATTERNS pattern... PACKAGES name hash...)
# Makes FOLDER from the files of the packages that match a pattern, unless it exists already.
# It appears whole or not at all, so a download that was cut short is simply tried again.
function(primer_unpack_conda_packages folder)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "" "PATTERNS;PACKAGES")
  cmake_path(GET folder PARENT_PATH parent)
  file(LOCK "${parent}" DIRECTORY GUARD FUNCTION)
  if(EXISTS "${folder}")
    return()
  endif()
  set(scratch "${folder}.partial")
  file(REMOVE_RECURSE "${scratch}")
  while(the_PACKAGES)
    list(POP_FRONT the_PACKAGES name wanted_hash)
    set(url "${PRIMER_CONDA_FORGE}/linux-64/${name}.conda")
    message(STATUS "Downloading ${url}")
    file(DOWNLOAD "${url}" "${scratch}/package.zip" STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 60)
    list(POP_FRONT status failed reason)
    if(failed)
      message(FATAL_ERROR "${url} could not be downloaded: ${reason}. "
        "For a machine with no network connection, see 'clang and CCCL' in docs/install.md.")
    endif()
    file(SHA256 "${scratch}/package.zip" hash)
    if(NOT hash STREQUAL wanted_hash)
      message(FATAL_ERROR "${url} is not the expected file: its SHA-256 is ${hash}.")
    endif()
    file(ARCHIVE_EXTRACT INPUT "${scratch}/package.zip" DESTINATION "${scratch}")
    file(ARCHIVE_EXTRACT INPUT "${scratch}/pkg-${name}.tar.zst" DESTINATION "${scratch}/all")
    file(ARCHIVE_EXTRACT INPUT "${scratch}/info-${name}.tar.zst" DESTINATION "${scratch}/${name}")
    if(EXISTS "${scratch}/${name}/info/licenses")
      file(COPY "${scratch}/${name}/info/licenses/" DESTINATION "${scratch}/kept/licenses/${name}")
    endif()
  endwhile()
  list(TRANSFORM the_PATTERNS PREPEND "${scratch}/all/")
  file(GLOB files RELATIVE "${scratch}/all" ${the_PATTERNS})
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH place)
    file(MAKE_DIRECTORY "${scratch}/kept/${place}")
    file(RENAME "${scratch}/all/${file}" "${scratch}/kept/${file}")
  endforeach()
  file(RENAME "${scratch}/kept" "${folder}")
  file(REMOVE_RECURSE "${scratch}")
endfunction()
