#include "lab.hpp"

void generate(primer::author::Arguments& arguments, primer::author::Random& random) {
    const auto columns = static_cast<int>(arguments.value("columns"));
    const auto shortest = static_cast<int>(arguments.value("shortestRow"));
    const double centre = arguments.value("centre");
    std::vector<int64_t> lengths(static_cast<size_t>(arguments.value("rows")));
    std::vector<double> scores;
    for (int64_t& length : lengths) {
        length = random.whole(shortest, columns);
        // The padding is so large that an answer which lets it into the maximum is wrong.
        for (int i = 0; i < columns; ++i)
            scores.push_back(i < length ? random.normal(centre, 2) : centre + 500);
    }
    arguments.set("lengths", lengths);
    arguments.set("scores", scores);
}
