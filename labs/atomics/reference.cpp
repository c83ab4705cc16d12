void countVotes(int n, int candidates, const int* ballots, int* tally) {
    for (int c = 0; c < candidates; ++c) tally[c] = 0;
    for (int i = 0; i < n; ++i) {
        if (ballots[i] >= 0 && ballots[i] < candidates) ++tally[ballots[i]];
    }
}
