// Flags: --expt-relaxed-constexpr
// With this flag, either side may call any constexpr function.
#include <algorithm>
#include <array>
#include <limits>

constexpr int plain(int x) {
    return x;
}
__host__ constexpr int onHost(int x) {
    return x;
}
__device__ constexpr int onDevice(int x) {
    return x;
}

__global__ void callsConstexprFunctions(int* out, std::array<int, 2> pair) {
    *out = std::min(plain(*out), std::numeric_limits<int>::max()) + onHost(pair[0]);
}

int main(int argc, char** /*argv*/) {
    return onDevice(argc);
}
