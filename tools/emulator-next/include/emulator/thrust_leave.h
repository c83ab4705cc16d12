// Comes after Thrust's headers, and undoes thrust_enter.h.
#include "thrust_errors.h"

#undef PRIMER_IN_THRUST

#pragma pop_macro("CUDART_VERSION")
#pragma pop_macro("__device__")
#pragma pop_macro("__host__")
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("__CUDA__")
#pragma pop_macro("__CUDACC__")
