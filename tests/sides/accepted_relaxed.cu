// Flags: --expt-relaxed-constexpr
// With this flag, device code may call constexpr functions that lack __device__.
#include <algorithm>
#include <array>
#include <limits>

constexpr int plain(int x) {
    return x;
}

__global__ void callsConstexprFunctions(int* out, std::array<int, 2> pair) {
    *out = std::min(plain(*out), std::numeric_limits<int>::max()) + pair[0];
}

int main(int argc, char** /*argv*/) {
    return plain(argc);
}
