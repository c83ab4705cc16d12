// Where the C library may choose and a GPU does not. These take the place of the library's own.

// On a GPU, -0 is less than +0.
extern "C" __attribute__((weak)) float fminf(float a, float b) noexcept {
    if (a == b) return __builtin_signbit(a) != 0 ? a : b;
    return a < b || __builtin_isnan(b) != 0 ? a : b;
}

extern "C" __attribute__((weak)) float fmaxf(float a, float b) noexcept {
    if (a == b) return __builtin_signbit(a) != 0 ? b : a;
    return a > b || __builtin_isnan(b) != 0 ? a : b;
}
