// The most that a GPU can do, from the figures that CUDA reports. Each is empty where it cannot be
// known. This needs no CUDA header, so that tools can use it too.
#pragma once

#include <optional>

namespace primer::app {

// Compute capability 8.6 is given as 86.
inline std::optional<int> coresPerMultiprocessor(int capability) {
    switch (capability) {
        // clang-format off
    case 20:
        return 32;
    case 21:
        return 48;
    case 30: case 32: case 35: case 37:
        return 192;
    case 60: case 70: case 72: case 75: case 80:
        return 64;
    case 50: case 52: case 53: case 61: case 62: case 86: case 87: case 89: case 90:
    case 100: case 101: case 103: case 110: case 120: case 121:
        return 128;
    // clang-format on
    default:
        return std::nullopt;
    }
}

inline std::optional<double> peakBytesPerSecond(int memoryClockKhz, int busBits, bool integrated) {
    // Jetsons report a false memory clock.
    if (integrated || memoryClockKhz <= 0 || busBits <= 0) return std::nullopt;
    return 2.0 * memoryClockKhz * 1e3 * busBits / 8;  // two transfers per clock
}

inline std::optional<double> peakFlopsPerSecond(int capability, int multiprocessors, int clockKhz) {
    const std::optional<int> cores = coresPerMultiprocessor(capability);
    if (!cores || clockKhz <= 0) return std::nullopt;
    return 2.0 * *cores * multiprocessors * clockKhz * 1e3;  // a multiply and an add per clock
}

}  // namespace primer::app
