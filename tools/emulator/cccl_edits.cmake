# CCCL is never edited in place. A changed copy of a header goes in our include folder, which is
# searched first.
function(primer_edit_cccl header old new)
  file(READ "${PRIMER_CCCL_DIR}/${header}" text)
  string(FIND "${text}" "${old}" place)
  if(place EQUAL -1)
    message(FATAL_ERROR "${PRIMER_CCCL_DIR}/${header} is not that of CCCL 3.1.4")
  endif()
  string(REPLACE "${old}" "${new}" text "${text}")
  file(CONFIGURE OUTPUT "${PRIMER_EMULATOR_DIR}/include/${header}" CONTENT "@text@" @ONLY)
endfunction()

# cpu-nvcc defines __NVCC__ for programs, but CCCL must know that the compiler is clang. With -rdc,
# it must not launch from kernels.
primer_edit_cccl(cuda/std/__cccl/compiler.h "#if defined(__NVCC__)"
  "#define CCCL_DISABLE_NVTX\n#define CCCL_DISABLE_NVFP8_SUPPORT\n#define CUB_DISABLE_CDP\n#if 0")

# Thrust would compile each algorithm a second time, for more than 2^31 elements. Now it throws there.
primer_edit_cccl(thrust/system/cuda/detail/dispatch.h
  "#elif defined(THRUST_FORCE_32_BIT_OFFSET_TYPE)" "#elif 1")

# The branch that is never taken would double the kernels of a sort.
primer_edit_cccl(thrust/system/cuda/detail/sort.h "if (SORT_ITEMS::value)" "if constexpr (SORT_ITEMS::value)")

# clang refuses a __shared__ object with a destructor. nvcc accepts it, and never runs it.
primer_edit_cccl(cuda/__barrier/barrier_block_scope.h "inline ~barrier()" "inline void __invalidate()")

# clang 22 refuses a deduction guide that is for the host alone.
primer_edit_cccl(cuda/std/string_view "_CCCL_HOST basic_string_view(" "basic_string_view(")
