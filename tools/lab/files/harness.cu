// The harness for a GPU. It calls a lab's function on each input, so that the results can be
// marked.
#include "harness.hpp"

namespace harness {
__global__ void doNothing() {}
}  // namespace harness

int main(int argc, char** argv) {
    if (argc == 1) {  // with no cases, it only tries the device
        harness::doNothing<<<1, 1>>>();
        harness::check(cudaGetLastError());
        harness::check(cudaDeviceSynchronize());
    }
    for (int i = 1; i + 2 < argc; i += 3) {
        harness::runCase(argv[i + 1], argv[i + 2],
                         [&](const harness::Argument* all) { harness::call(atoi(argv[i]), all); });
    }
    return 0;
}
