#include "lab.hpp"

void generate(primer::author::Arguments& arguments, primer::author::Random& random) {
    const auto rows = static_cast<int>(arguments.value("rows"));
    const auto columns = static_cast<int>(arguments.value("columns"));
    std::vector<double> x;
    for (int row = 0; row < rows; ++row) {
        const double mean = arguments.value("centre") + random.uniform(-3, 3);
        const double deviation = arguments.value("spread") * random.uniform(1, 2);
        for (int i = 0; i < columns; ++i) x.push_back(random.normal(mean, deviation));
    }
    arguments.set("x", x);
}
