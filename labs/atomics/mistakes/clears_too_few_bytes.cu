// cudaMemset is given a count of elements.
// Diagnosis: bytes-not-elements

constexpr int kThreads = 256;
constexpr int kMostCandidates = 2000;

__global__ void count(int n, int candidates, const int* ballots, int* tally) {
    __shared__ int votes[kMostCandidates];
    for (int c = threadIdx.x; c < candidates; c += blockDim.x) votes[c] = 0;
    __syncthreads();

    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int choice = i < n ? ballots[i] : -1;
    if (choice >= 0 && choice < candidates) atomicAdd(&votes[choice], 1);
    __syncthreads();

    for (int c = threadIdx.x; c < candidates; c += blockDim.x) {
        if (votes[c] > 0) atomicAdd(&tally[c], votes[c]);
    }
}

void countVotes(int n, int candidates, const int* ballots, int* tally) {
    cudaMemset(tally, 0, candidates);
    count<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, candidates, ballots, tally);
}
