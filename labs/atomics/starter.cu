constexpr int kThreads = 256;
constexpr int kMostCandidates = 2000;

__global__ void count(int n, int candidates, const int* ballots, int* tally) {
    // TODO: count this thread's ballot, unless it is spoiled.
}

// `ballots` and `tally` are on the GPU. `tally` does not start at zero.
void countVotes(int n, int candidates, const int* ballots, int* tally) {
    count<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, candidates, ballots, tally);
}
