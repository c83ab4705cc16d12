// The two 16-bit formats, half and bfloat16, as bits. Every result is rounded once, as on a GPU.
#pragma once

namespace primer {
namespace emulator {

enum class Format { Half, Bfloat };
enum class Rounding { Nearest, Zero, Down, Up };

float widen(Format format, unsigned short bits);

// Every NaN becomes 0x7fff.
unsigned short narrow(Format format, double value, Rounding rounding = Rounding::Nearest);

// From a double, a NaN keeps its sign and the start of its fraction.
unsigned short narrowDouble(Format format, double value);

// A long double holds any 64-bit integer exactly, which a double does not.
unsigned short narrowInteger(Format format, long double value,
                             Rounding rounding = Rounding::Nearest);

// a * b + c, for values that came from `widen`.
unsigned short narrowProductPlus(Format format, float a, float b, float c);

double roundToWhole(double value, Rounding rounding);

// A GPU clamps a number that does not fit, and has its own answer for NaN.
long double roundToInteger(double value, Rounding rounding, int bits, bool isSigned);

// TF32 is a float with 10 bits of fraction. Ties round away from zero.
float roundToTf32(float value);

}  // namespace emulator
}  // namespace primer
