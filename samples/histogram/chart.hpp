// Draws 256 counts as bars in the terminal.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include "app/text.hpp"
#include "histogram.hpp"

namespace histogram {

inline std::string chartOf(const std::vector<Count>& counts) {
    using primer::app::format;
    constexpr unsigned kBinsPerBar = 8;
    constexpr Count kLongestBar = 50;
    std::vector<Count> bars(kBins / kBinsPerBar);
    for (unsigned bin = 0; bin < kBins; ++bin) bars[bin / kBinsPerBar] += counts[bin];
    const Count tallest = *std::max_element(bars.begin(), bars.end());
    if (tallest == 0) return "There are no bytes to draw.\n";

    std::string chart;
    for (unsigned bar = 0; bar < bars.size(); ++bar) {
        const Count length =
            (bars[bar] * kLongestBar + tallest - 1) / tallest;  // up, so that one byte shows
        chart += format("  %3u-%-3u %12llu |%s\n", bar * kBinsPerBar, (bar + 1) * kBinsPerBar - 1,
                        bars[bar], std::string(length, '#').c_str());
    }
    const auto commonest =
        static_cast<int>(std::max_element(counts.begin(), counts.end()) - counts.begin());
    return chart + format("Commonest byte: %d%s, %llu times\n", commonest,
                          std::isprint(commonest) ? format(" ('%c')", commonest).c_str() : "",
                          counts[commonest]);
}

}  // namespace histogram
