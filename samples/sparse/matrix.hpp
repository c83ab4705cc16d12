// A sparse matrix on the host, its CPU reference, and its copy on the device.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "primer/buffer.hpp"
#include "sparse.hpp"

namespace sparse {

// The kernels' indices are ints, and they go up to a tile past the last nonzero or row.
constexpr int kMaxNonzerosOrRows = 2000000000;

// The arrays of a Csr.
struct HostMatrix {
    std::vector<int> rowStart{0};
    std::vector<int> columns;
    std::vector<float> values;

    int rows() const { return static_cast<int>(rowStart.size()) - 1; }
    int nonzeros() const { return rowStart.back(); }

    int longestRow() const {
        int longest = 0;
        for (int row = 0; row < rows(); ++row)
            longest = std::max(longest, rowStart[row + 1] - rowStart[row]);
        return longest;
    }

    // ELL pads every row to the length of the longest. It is not worth storing if most is padding.
    double ellSlots() const { return static_cast<double>(longestRow()) * rows(); }
    bool suitsEll() const { return ellSlots() <= 2.0 * nonzeros(); }

    // What a product must move: this matrix, and x and y if it is square.
    double bytesToMove() const { return 8.0 * nonzeros() + 12.0 * rows(); }
};

inline std::vector<double> reference(const HostMatrix& a, const std::vector<float>& x) {
    std::vector<double> y(a.rows());
    for (int row = 0; row < a.rows(); ++row) {
        for (int i = a.rowStart[row]; i < a.rowStart[row + 1]; ++i)
            y[row] += double{a.values[i]} * x[a.columns[i]];
    }
    return y;
}

// Columns or values, moved from their places in CSR to their places in ELL.
template <typename T>
std::vector<T> toEll(const HostMatrix& a, const std::vector<T>& inCsr, T padding) {
    const size_t rows = a.rows();
    std::vector<T> slots(a.longestRow() * rows, padding);
    for (size_t row = 0; row < rows; ++row) {
        for (int i = a.rowStart[row]; i < a.rowStart[row + 1]; ++i)
            slots[(i - a.rowStart[row]) * rows + row] = inCsr[i];
    }
    return slots;
}

// Tiles::firstRow. A binary search finds the row that holds each tile's first nonzero.
inline std::vector<int> firstRowOfEachTile(const HostMatrix& a) {
    if (std::max(a.nonzeros(), a.rows()) > kMaxNonzerosOrRows)
        throw std::length_error("a matrix may have at most 2 billion nonzeros, and as many rows");
    const auto rowEnds = a.rowStart.begin() + 1;
    std::vector<int> firstRow{0};
    for (int first = kTileSize; first < a.nonzeros(); first += kTileSize)
        firstRow.push_back(std::upper_bound(rowEnds, a.rowStart.end(), first) - rowEnds);
    firstRow.push_back(a.rows());
    return firstRow;
}

// This is made once, and then serves any number of products.
class DeviceMatrix {
public:
    DeviceMatrix(const HostMatrix& a, bool withEll)
        : firstRow_(firstRowOfEachTile(a)),
          carries_(firstRow_.size() - 1),
          rowStart_(a.rowStart),
          columns_(a.columns),
          values_(a.values),
          ellColumns_(withEll ? toEll(a, a.columns, kPadding) : std::vector<int>()),
          ellValues_(withEll ? toEll(a, a.values, 0.0F) : std::vector<float>()),
          matrix_{{a.rows(), a.nonzeros(), rowStart_.data(), columns_.data(), values_.data()},
                  {withEll ? a.rows() : 0, a.longestRow(), ellColumns_.data(), ellValues_.data()},
                  {static_cast<int>(carries_.size()), firstRow_.data(), carries_.data()}} {}

    const Matrix& get() const { return matrix_; }

private:
    primer::DeviceBuffer<int> firstRow_;
    primer::DeviceBuffer<float> carries_;
    primer::DeviceBuffer<int> rowStart_;
    primer::DeviceBuffer<int> columns_;
    primer::DeviceBuffer<float> values_;
    primer::DeviceBuffer<int> ellColumns_;
    primer::DeviceBuffer<float> ellValues_;
    Matrix matrix_;
};

}  // namespace sparse
