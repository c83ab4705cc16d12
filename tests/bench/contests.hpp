// Each of these sets up its data and adds its rows to the scoreboard.
#pragma once

#include "contest.hpp"

namespace bench {

void benchVectorAdd(Scoreboard& board);
void benchScalarMultiply(Scoreboard& board);
void benchCopies(Scoreboard& board);

}  // namespace bench
