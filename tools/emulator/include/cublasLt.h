// Stands in for the CUDA Toolkit's header of the same name: matrix products with an epilogue.
#pragma once

#include <cublas_v2.h>

#include "emulator/blas_lt_api.h"
