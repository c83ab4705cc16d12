// Stands in for the CUDA Toolkit's header of the same name: products of matrices that may be on the
// host.
#pragma once

#include <cublas_v2.h>

#include "emulator/blas_xt_api.h"
