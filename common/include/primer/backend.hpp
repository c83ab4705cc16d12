// The one place that knows whether kernels run on a GPU or on the emulator.
#pragma once

namespace primer {

#ifdef PRIMER_EMULATOR
constexpr bool kEmulated = true;
#else
constexpr bool kEmulated = false;
#endif

}  // namespace primer
