// Matrices that are spread over the lanes of a warp. WMMA and inline PTX both come here.
#pragma once

namespace primer {
namespace emulator {

enum class Role { A, B, Accumulator };
enum class Element { Half, Bfloat, Tf32, Float };

// One lane's share of a matrix in D = A B + C, where A is m x k and B is k x n.
struct Fragment {
    Role role;
    Element element;
    int m, n, k;
    void* values;
    int count;  // WMMA keeps some values twice, so this may be more than a 32nd of the matrix
};

// All 32 lanes call each of these together. `stride` counts elements.
void loadFragment(Fragment to, const void* from, unsigned stride, bool isColumnMajor);
void storeFragment(void* to, Fragment from, unsigned stride, bool isColumnMajor);
void multiplyFragments(Fragment d, Fragment a, Fragment b, Fragment c, bool saturates);

}  // namespace emulator
}  // namespace primer
