#include <algorithm>
#include <utility>
#include <vector>

void sortPairs(int n, int /*bits*/, unsigned* keys, int* values) {
    std::vector<std::pair<unsigned, int>> pairs(n);
    for (int i = 0; i < n; ++i) pairs[i] = {keys[i], values[i]};
    std::stable_sort(pairs.begin(), pairs.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    for (int i = 0; i < n; ++i) {
        keys[i] = pairs[i].first;
        values[i] = pairs[i].second;
    }
}
