#include "lab.hpp"

// Centres of 5 make every score large, and centres of 5 and -5 make them very negative. Every third
// key lies twice as far from 0. So the scores of a query form two groups, over 100 apart, and only
// the true maximum keeps expf in its range.
void generate(primer::author::Arguments& arguments, primer::author::Random& random) {
    constexpr size_t kWidth = 32;
    const double queryCentre = arguments.value("queryCentre");
    const double keyCentre = arguments.value("keyCentre");
    const double deviation = queryCentre == 0 ? 1 : 0.25;
    std::vector<double> q(static_cast<size_t>(arguments.value("length")) * kWidth);
    std::vector<double> k(q.size());
    for (size_t i = 0; i < q.size(); ++i) {
        q[i] = random.normal(queryCentre, deviation);
        k[i] = random.normal(i / kWidth % 3 == 2 ? 2 * keyCentre : keyCentre, deviation);
    }
    arguments.set("q", q);
    arguments.set("k", k);
}
