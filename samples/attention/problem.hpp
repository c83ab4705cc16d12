// Random inputs, and a check of the output against attention in double on the CPU.
#pragma once

#include <vector>

#include "app/halves.hpp"
#include "attention.hpp"
#include "primer/buffer.hpp"
#include "primer/compare.hpp"

namespace attention {

// On the host. Each value is one that a half can hold.
struct HostInputs {
    Shape shape;
    std::vector<float> q;
    std::vector<float> k;
    std::vector<float> v;
};

// With small scores, all weights are nearly equal, and a wrong score hardly changes the output.
// So Q is larger than K and V. The default gives scores with a standard deviation of 2.7.
HostInputs randomInputs(const Shape& shape, float largestQ = 8);

struct ExpectedRow {
    size_t first;  // the index of its first element in the output
    std::vector<double> values;
    std::vector<double> tolerances;
};

// Every row of a small problem. For a large one: the first, the last, and others at random.
std::vector<ExpectedRow> reference(const HostInputs& in);

primer::Verdict check(const std::vector<float>& out, const std::vector<ExpectedRow>& rows);

class Problem {
public:
    static constexpr double kDeviceBytesPerElement = 4 * sizeof(half);
    static constexpr double kHostBytesPerElement = 4 * sizeof(float) + sizeof(half);

    explicit Problem(const HostInputs& in)
        : shape_(in.shape),
          q_(primer::app::toHalves(in.q)),
          k_(primer::app::toHalves(in.k)),
          v_(primer::app::toHalves(in.v)),
          out_(q_.size()),
          expected_(reference(in)) {}

    Tensors tensors(float* scores) {
        return {q_.data(), k_.data(), v_.data(), out_.data(), shape_, scores};
    }
    size_t rowsChecked() const { return expected_.size(); }
    void poison() { out_.poison(); }
    std::vector<float> output() const { return primer::app::toFloats(out_.download()); }
    primer::Verdict check() const { return attention::check(output(), expected_); }

private:
    Shape shape_;
    primer::DeviceBuffer<half> q_;
    primer::DeviceBuffer<half> k_;
    primer::DeviceBuffer<half> v_;
    primer::DeviceBuffer<half> out_;
    std::vector<ExpectedRow> expected_;
};

}  // namespace attention
