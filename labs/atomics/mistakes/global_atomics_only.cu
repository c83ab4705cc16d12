// Every ballot queues at the tally.
// Diagnosis: too-many-global-atomics

constexpr int kThreads = 256;

__global__ void count(int n, int candidates, const int* ballots, int* tally) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const int choice = ballots[i];
    if (choice >= 0 && choice < candidates) atomicAdd(&tally[choice], 1);
}

void countVotes(int n, int candidates, const int* ballots, int* tally) {
    cudaMemset(tally, 0, candidates * sizeof(int));
    count<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, candidates, ballots, tally);
}
