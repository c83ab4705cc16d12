// The cuBLAS functions that the emulator lacks. A call of one fails to build, and says so.
#pragma once

#include "blas_api.h"

// NOLINTBEGIN(readability-identifier-naming)
// clang-format off
#define PRIMER_NO(name) PRIMER_MISSING_FUNCTION(cublasStatus_t, cublas##name)
#define PRIMER_NO_REAL(name) PRIMER_NO(S##name) PRIMER_NO(D##name)
#define PRIMER_NO_COMPLEX(name) PRIMER_NO(C##name) PRIMER_NO(Z##name)
#define PRIMER_NONE(name) PRIMER_NO_REAL(name) PRIMER_NO_COMPLEX(name)

PRIMER_NO_COMPLEX(axpy) PRIMER_NO_COMPLEX(copy) PRIMER_NO_COMPLEX(dotc) PRIMER_NO_COMPLEX(dotu)
PRIMER_NO_COMPLEX(scal) PRIMER_NO_COMPLEX(swap) PRIMER_NO_COMPLEX(geam) PRIMER_NO_COMPLEX(gemm)
PRIMER_NO_COMPLEX(gemm3m) PRIMER_NO_COMPLEX(gemmStridedBatched) PRIMER_NO_COMPLEX(gemv)
PRIMER_NO_COMPLEX(gerc) PRIMER_NO_COMPLEX(geru) PRIMER_NO_COMPLEX(hemm) PRIMER_NO_COMPLEX(hemv)
PRIMER_NO_COMPLEX(her) PRIMER_NO_COMPLEX(her2) PRIMER_NO_COMPLEX(her2k) PRIMER_NO_COMPLEX(herk)
PRIMER_NO(Csscal) PRIMER_NO(Zdscal) PRIMER_NO(Scasum) PRIMER_NO(Dzasum) PRIMER_NO(Scnrm2)
PRIMER_NO(Dznrm2) PRIMER_NO(Icamax) PRIMER_NO(Izamax) PRIMER_NO(Icamin) PRIMER_NO(Izamin)

PRIMER_NONE(rot) PRIMER_NONE(rotg) PRIMER_NO_REAL(rotm) PRIMER_NO_REAL(rotmg)
PRIMER_NONE(gbmv) PRIMER_NO_REAL(ger) PRIMER_NO_REAL(sbmv) PRIMER_NO_REAL(spmv) PRIMER_NO_REAL(spr)
PRIMER_NO_REAL(spr2) PRIMER_NONE(symv) PRIMER_NONE(syr) PRIMER_NONE(syr2) PRIMER_NONE(tbmv)
PRIMER_NONE(tbsv) PRIMER_NONE(tpmv) PRIMER_NONE(tpsv) PRIMER_NONE(trmv) PRIMER_NONE(trsv)
PRIMER_NONE(dgmm) PRIMER_NONE(symm) PRIMER_NONE(syr2k) PRIMER_NONE(syrk) PRIMER_NONE(syrkx)
PRIMER_NONE(trmm) PRIMER_NONE(trsm)

PRIMER_NONE(gelsBatched) PRIMER_NONE(gemmBatched) PRIMER_NONE(gemvBatched)
PRIMER_NONE(gemvStridedBatched) PRIMER_NONE(geqrfBatched) PRIMER_NONE(getrfBatched)
PRIMER_NONE(getriBatched) PRIMER_NONE(getrsBatched) PRIMER_NONE(matinvBatched)
PRIMER_NONE(trsmBatched) PRIMER_NO_REAL(gemmGroupedBatched) PRIMER_NO(HgemmBatched)

PRIMER_NO(AxpyEx) PRIMER_NO(DotEx) PRIMER_NO(Nrm2Ex) PRIMER_NO(ScalEx) PRIMER_NO(GemmBatchedEx)
PRIMER_NO(GemmGroupedBatchedEx) PRIMER_NO(GetProperty) PRIMER_NO(GetVersion)
PRIMER_NO(LoggerConfigure) PRIMER_NO(SetAtomicsMode) PRIMER_NO(SetSmCountTarget)

#undef PRIMER_NONE
#undef PRIMER_NO_COMPLEX
#undef PRIMER_NO_REAL
#undef PRIMER_NO
    // clang-format on
    // NOLINTEND(readability-identifier-naming)
