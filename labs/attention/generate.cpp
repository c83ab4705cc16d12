#include "lab.hpp"

// A centre of 5 makes every score large, while the scores of one query stay close to each other.
void generate(primer::author::Arguments& arguments, primer::author::Random& random) {
    const double centre = arguments.value("centre");
    for (const char* name : {"q", "k"}) {
        std::vector<double> matrix(static_cast<size_t>(arguments.value("length")) * 32);
        for (double& value : matrix) value = random.normal(centre, 1 / (1 + centre / 5));
        arguments.set(name, matrix);
    }
}
