#include "lab.hpp"

void generate(primer::author::Arguments& arguments, primer::author::Random& random) {
    const int64_t largest = (int64_t{1} << static_cast<int>(arguments.value("bits"))) - 1;
    std::vector<int64_t> keys(static_cast<size_t>(arguments.value("n")));
    for (int64_t& key : keys) key = random.whole(0, largest);
    arguments.set("keys", keys);
}
