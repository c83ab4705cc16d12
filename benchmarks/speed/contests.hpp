// Each of these sets up its data and adds its rows to the scoreboard.
#pragma once

#include "contest.hpp"

namespace bench {

// A ladder's row at one size.
struct Scale {
    std::string name;
    std::string text;
    size_t count;
    bool isHeadline;

    double plotted(double operationsPerByte) const { return isHeadline ? operationsPerByte : 0; }
};

// The headline size, a small one and an awkward one.
inline std::vector<Scale> squares(const std::string& name, size_t side) {
    return {{name, std::to_string(side) + "^2", side, true},
            {name + "-small", "1000^2", 1000, false},
            {name + "-awkward", "4097^2", 4097, false}};
}

inline std::vector<Scale> lengths(const std::string& name, int power) {
    return {{name, "2^" + std::to_string(power), size_t{1} << power, true},
            {name + "-small", "1000", 1000, false},
            {name + "-awkward", "4097^2", size_t{4097} * 4097, false}};
}

// Each variant, launched with the same arguments and held to the same check.
template <typename Variants, typename... Arguments>
std::vector<Entrant> entrantsOf(const Variants& variants,
                                const std::function<primer::Verdict()>& check,
                                Arguments... arguments) {
    std::vector<Entrant> entrants;
    entrants.reserve(variants.size());
    for (const auto& variant : variants)
        entrants.push_back({variant.name, [=] { variant.launch(arguments...); }, check});
    return entrants;
}

void benchVectorAdd(Scoreboard& board);
void benchScalarMultiply(Scoreboard& board);
void benchCopies(Scoreboard& board);
void benchTranspose(Scoreboard& board);
void benchReduction(Scoreboard& board);
void benchHistogram(Scoreboard& board);
void benchMatrixMul(Scoreboard& board);
void benchImageFilter(Scoreboard& board);
void benchScan(Scoreboard& board);
void benchSort(Scoreboard& board);
void benchSparse(Scoreboard& board);
void benchStreams(Scoreboard& board);
void benchSoftmax(Scoreboard& board);
void benchTensorMatmul(Scoreboard& board);

}  // namespace bench
