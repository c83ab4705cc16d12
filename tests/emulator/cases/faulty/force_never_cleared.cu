template <class Body>
__device__ float pullOn(const Body* bodies, int count) {
    float3 force;
    for (int i = 0; i < count; ++i) force.x += bodies[i].x;  // FAULT
    return force.x;
}

__global__ void step(float4* bodies) {
    bodies[4].x = pullOn(bodies, 4);
}

int main() {
    float4* bodies;
    cudaMalloc(&bodies, 5 * sizeof(float4));
    cudaMemset(bodies, 0, 5 * sizeof(float4));
    step<<<1, 1>>>(bodies);
}

// Expect use-of-an-uninitialised-variable: `force`
