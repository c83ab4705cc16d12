// A matrix in device memory whose rows may have padding after them.
#pragma once

#include <cstddef>

namespace primer {
namespace ptx {

// Wide loads need addresses that are multiples of 16 bytes. So `data` must be one, and `pitch`
// must be a multiple of 8. The last row has its padding too, and padding may hold anything.
template <typename T>
struct Matrix {
    T* data;
    int rows;
    int columns;
    size_t pitch;  // elements from the start of one row to the start of the next
};

}  // namespace ptx
}  // namespace primer
