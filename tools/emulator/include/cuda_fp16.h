// Stands in for the CUDA Toolkit's header of the same name: half precision.
#pragma once

#define PRIMER_FORMAT ::primer::emulator::Format::Half
#define PRIMER_PTX(name) name ".f16"
#define PRIMER_ONE __half
#define PRIMER_TWO __half2
#define PRIMER_ONE_RAW __half_raw
#define PRIMER_TWO_RAW __half2_raw
#define PRIMER_NAMED(before, after) before##half##after
#include "emulator/narrow_float_types.h"

using half = __half;
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
using __nv_half = __half;    // NOLINT(bugprone-reserved-identifier)
using __nv_half2 = __half2;  // NOLINT(bugprone-reserved-identifier)

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
