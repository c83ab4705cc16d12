#include <algorithm>

void runningMaximum(int n, const int* in, int* out) {
    out[0] = in[0];
    for (int i = 1; i < n; ++i) out[i] = std::max(out[i - 1], in[i]);
}
