# The few changes that the build makes to its copy of CCCL 3.1.4, in `folder`.
function(primer_edit_cccl folder)
  macro(replace header old new)
    file(READ "${folder}/${header}" text)
    string(FIND "${text}" "${old}" place)
    if(place EQUAL -1)
      message(FATAL_ERROR "${folder}/${header} is not that of CCCL 3.1.4")
    endif()
    string(REPLACE "${old}" "${new}" text "${text}")
    file(WRITE "${folder}/${header}" "${text}")
  endmacro()

  # cpu-nvcc defines __NVCC__ for programs, but CCCL must know that the compiler is clang.
  replace(cuda/std/__cccl/compiler.h "#if defined(__NVCC__)"
    "#define CCCL_DISABLE_NVTX\n#define CCCL_DISABLE_NVFP8_SUPPORT\n#if 0")

  # clang refuses a __shared__ object with a destructor. nvcc accepts it, and never runs it.
  replace(cuda/__barrier/barrier_block_scope.h "inline ~barrier()" "inline void __invalidate()")

  # clang 22 refuses a deduction guide that is for the host alone.
  replace(cuda/std/string_view "_CCCL_HOST basic_string_view(" "basic_string_view(")
endfunction()
