// The output vector has room for only half of the results.
#include <thrust/device_vector.h>
#include <thrust/scan.h>

int main() {
    const thrust::device_vector<int> counts(100, 1);
    thrust::device_vector<int> sums(50);
    thrust::inclusive_scan(counts.begin(), counts.end(), sums.begin());  // FAULT
    return 0;
}

// Expect out-of-bounds-global-write: thrust_short_output.cu:7, which holds 200 bytes
