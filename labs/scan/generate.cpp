#include "lab.hpp"

// Plain random values would reach their maximum early, and the rest of the result would be flat.
// These rise, and have a few peaks that stay the maximum for several tiles.
void generate(primer::author::Arguments& arguments, primer::author::Random& random) {
    std::vector<double> in(static_cast<size_t>(arguments.value("n")));
    double level = arguments.value("start");
    for (size_t i = 0; i < in.size(); ++i) {
        level += 2;
        in[i] = level + random.whole(-20, 20) + (i % 3000 == 700 ? 4000 : 0);
    }
    // This one stays the maximum to the end, over thousands of values.
    if (in.size() > 10000) in[in.size() - 9000] = level + 5000;
    arguments.set("in", in);
}
