# Thrust is the real library, found later on the include path. Each of its public headers gets a
# wrapper, which hides CUDA from it.
#   BEFORE  a header of ours that it needs first
#   AFTER   a header that the CUDA back end would bring in too, and that programs rely on
# Without Thrust, the include of a file that cannot exist stops the compiler at the first error.
function(primer_wrap_thrust)
  cmake_parse_arguments(PARSE_ARGV 0 with "" "BEFORE;AFTER" "")
  foreach(place BEFORE AFTER)
    if(with_${place})
      set(${place} "#include <${with_${place}}>")
    endif()
  endforeach()
  foreach(name IN LISTS with_UNPARSED_ARGUMENTS)
    set(real "${BEFORE}\n#include_next <thrust/${name}.h>")
    primer_stand_in("#pragma GCC system_header
#if defined(PRIMER_IN_THRUST)
${real}
#elif __has_include_next(<thrust/version.h>)
#include <emulator/thrust_enter.h>
${real}
${AFTER}
#include <emulator/thrust_leave.h>
#else
#error \"Thrust is not installed: sudo apt install libthrust-dev\"
#include <stop: install libthrust-dev>
#endif" thrust/${name}.h)
  endforeach()
endfunction()

primer_wrap_thrust(AFTER thrust/execution_policy.h
  adjacent_difference binary_search copy count device_vector equal extrema fill find for_each gather
  generate inner_product logical merge mismatch partition reduce remove replace reverse scan scatter
  sequence set_operations shuffle sort tabulate transform transform_reduce transform_scan
  uninitialized_copy uninitialized_fill unique universal_vector)

primer_wrap_thrust(
  addressof advance allocate_unique complex detail/config device_allocator device_delete device_free
  device_make_unique device_malloc device_malloc_allocator device_new device_new_allocator device_ptr
  device_reference distance functional host_vector limits memory optional pair per_device_resource
  random swap system_error tuple version zip_function
  system/cpp/execution_policy system/cpp/memory system/cpp/vector system/error_code
  system/omp/execution_policy system/omp/vector system/system_error)

set(iterators constant counting discard offset permutation reverse tabulate_output transform
  transform_input_output transform_output zip)
list(TRANSFORM iterators REPLACE ".+" "iterator/\\0_iterator")
primer_wrap_thrust(${iterators} iterator/iterator_adaptor iterator/iterator_categories
  iterator/iterator_facade iterator/iterator_traits iterator/retag)

set(random discard_block_engine linear_congruential_engine linear_feedback_shift_engine
  normal_distribution subtract_with_carry_engine uniform_int_distribution uniform_real_distribution
  xor_combine_engine)
list(TRANSFORM random PREPEND random/)
primer_wrap_thrust(${random} mr/allocator mr/disjoint_pool mr/host_memory_resource
  mr/memory_resource mr/new mr/pool mr/universal_memory_resource)

# These name a part of the device's system.
primer_wrap_thrust(BEFORE emulator/thrust_system.h
  iterator/detail/device_system_tag)
primer_wrap_thrust(BEFORE emulator/thrust_policies.h execution_policy)
primer_wrap_thrust(BEFORE emulator/thrust_pointers.h universal_ptr)
primer_wrap_thrust(BEFORE emulator/thrust_memory.h mr/device_memory_resource universal_allocator)

primer_stand_in("#include <thrust/execution_policy.h>" thrust/system/cuda/execution_policy.h)
primer_stand_in("#include <thrust/system_error.h>" thrust/system/cuda/error.h)
primer_refuse("Thrust's asynchronous algorithms" thrust/async/copy.h thrust/async/for_each.h
  thrust/async/reduce.h thrust/async/scan.h thrust/async/sort.h thrust/async/transform.h
  thrust/event.h thrust/future.h)
primer_refuse("this part of Thrust's CUDA back end" thrust/system/cuda/memory.h
  thrust/system/cuda/memory_resource.h thrust/system/cuda/pointer.h thrust/system/cuda/vector.h
  thrust/system/cuda/experimental/pinned_allocator.h)
