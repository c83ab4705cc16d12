// Two products of one shape: random floats to time, and small integers to check exactly.
#pragma once

#include <vector>

#include "app/product_check.hpp"
#include "app/random.hpp"
#include "matrix_mul.hpp"
#include "primer/buffer.hpp"

namespace matrix_mul {

class Problem {
public:
    Problem(size_t rows, size_t columns, size_t depth)
        : shape_{nullptr, nullptr, nullptr, rows, columns, depth},
          floats_(primer::app::randomFloats, shape_),
          integers_(primer::app::randomSmallIntegers, shape_),
          c_(rows * columns) {}

    // The same on the device and on the host.
    static double bytesFor(double rows, double columns, double depth) {
        return sizeof(float) * (2 * (rows + columns) * depth + rows * columns);
    }

    Product floats() { return with(floats_.deviceA.data(), floats_.deviceB.data(), c_.data()); }
    void poison() { c_.poison(); }

    // Checks the result of multiplying floats(), then has `launch` multiply the integers too.
    template <typename AnyLaunch>
    primer::Verdict check(AnyLaunch launch) {
        primer::Verdict verdict = checkResult(floats_, primer::app::checkAgainstDouble);
        if (!verdict.passed) return verdict;
        poison();
        launch(with(integers_.deviceA.data(), integers_.deviceB.data(), c_.data()));
        return checkResult(integers_, primer::app::checkIntegersExactly);
    }

private:
    struct Inputs {
        Inputs(std::vector<float> (*generate)(size_t, uint64_t), const Product& shape)
            : a(generate(shape.rows * shape.depth, 1)),
              b(generate(shape.depth * shape.columns, 2)),
              deviceA(a),
              deviceB(b) {}

        std::vector<float> a;
        std::vector<float> b;
        primer::DeviceBuffer<float> deviceA;
        primer::DeviceBuffer<float> deviceB;
    };

    Product with(const float* a, const float* b, float* c) const {
        return {a, b, c, shape_.rows, shape_.columns, shape_.depth};
    }

    primer::Verdict checkResult(const Inputs& inputs,
                                primer::Verdict (*test)(const primer::app::HostProduct&)) const {
        const std::vector<float> c = c_.download();
        return test({inputs.a.data(), inputs.b.data(), c.data(), shape_.rows, shape_.columns,
                     shape_.depth});
    }

    Product shape_;
    Inputs floats_;
    Inputs integers_;
    primer::DeviceBuffer<float> c_;
};

}  // namespace matrix_mul
