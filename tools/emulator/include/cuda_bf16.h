// Stands in for the CUDA Toolkit's header of the same name: bfloat16.
#pragma once

#include "cuda_fp16.h"

#define PRIMER_FORMAT ::primer::emulator::Format::Bfloat
#define PRIMER_PTX(name) "primer." name ".bf16"
#define PRIMER_ONE __nv_bfloat16
#define PRIMER_TWO __nv_bfloat162
#define PRIMER_ONE_RAW __nv_bfloat16_raw
#define PRIMER_TWO_RAW __nv_bfloat162_raw
#define PRIMER_NAMED(before, after) before##bfloat16##after
#include "emulator/narrow_float_types.h"

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
