#include <random>

// One right answer of many. check.cpp judges the statistics, and not the values.
void randomWalks(int walkers, int steps, float upChance, unsigned seed, int* positions) {
    std::mt19937 engine(seed);
    std::binomial_distribution<int> stepsUp(steps, upChance);
    for (int i = 0; i < walkers; ++i) positions[i] = 2 * stepsUp(engine) - steps;
}
