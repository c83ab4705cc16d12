#include "rewriter/item_pairs.hpp"

#include <algorithm>

namespace primer::emulator {

// The longest common subsequence, as diff finds it.
std::vector<ItemPair> pairItems(const std::vector<ScopeItem>& host,
                                const std::vector<ScopeItem>& device) {
    const auto match = [&](size_t h, size_t d) {
        return h < host.size() && d < device.size() && host[h].identity == device[d].identity &&
               host[h].body.has_value() == device[d].body.has_value();
    };
    std::vector<ItemPair> pairs;
    size_t start = 0;
    for (; match(start, start); ++start) pairs.push_back({&host[start], &device[start]});

    // most(h, d) is the number of pairs that the items from h and from d on can make.
    const size_t width = device.size() - start + 1;
    std::vector<int> table((host.size() - start + 1) * width);
    const auto most = [&](size_t h, size_t d) -> int& {
        return table[(h - start) * width + d - start];
    };
    for (size_t h = host.size(); h-- > start;) {
        for (size_t d = device.size(); d-- > start;) {
            most(h, d) =
                match(h, d) ? most(h + 1, d + 1) + 1 : std::max(most(h + 1, d), most(h, d + 1));
        }
    }
    for (size_t h = start, d = start; h < host.size() || d < device.size();) {
        if (match(h, d)) {
            pairs.push_back({&host[h++], &device[d++]});
        } else if (h == host.size() || (d < device.size() && most(h, d + 1) >= most(h + 1, d))) {
            pairs.push_back({nullptr, &device[d++]});
        } else {
            pairs.push_back({&host[h++], nullptr});
        }
    }
    return pairs;
}

}  // namespace primer::emulator
