// Stands in for the CUDA Toolkit's header of the same name: linear algebra on real numbers.
#pragma once

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>

#include "emulator/blas_api.h"
#include "emulator/blas_missing.h"

// Programs test these to learn whether the real headers were included.
#define CUBLAS_API_H_
#define CUBLAS_V2_H_
