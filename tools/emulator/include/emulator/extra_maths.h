// The maths functions that CUDA has and the C library lacks, for the engine and for host code.
#pragma once

namespace primer {
namespace emulator {
namespace maths {

double rsqrt(double x);
double rcbrt(double x);
double rhypot(double x, double y);
double sinpi(double x);
double cospi(double x);
double erfinv(double x);
double erfcinv(double x);
double erfcx(double x);
double normcdf(double x);
double normcdfinv(double x);

// The C library's own writes a global variable.
double lgamma(double x);

}  // namespace maths
}  // namespace emulator
}  // namespace primer
