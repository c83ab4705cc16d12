// Textures with each way to address, convert and filter, surfaces, and what their set-up refuses.
#include <cuda_fp16.h>

#include "digest.cuh"

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

#ifndef COUNT
#define COUNT 512
#endif
constexpr int kWidth = 7, kHeight = 4;

// Half of the coordinates lie on a fine grid, and so on the borders between two answers.
__global__ void sample(cudaTextureObject_t texture, float2 size, bool is1D, uint4* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned kept = i % 2 == 0 ? 0xfffff : i % 4 == 1 ? 0xfff80 : 0xfc000;
    const float x = (int(scrambled(i) & kept) - 0x60000) / 262144.0F * size.x;
    const float y = (int(scrambled(i + COUNT) & kept) - 0x60000) / 262144.0F * size.y;
    out[i] = is1D ? tex1D<uint4>(texture, x) : tex2D<uint4>(texture, x, y);
}

__global__ void fetch(cudaTextureObject_t texture, uint4* out) {
    out[threadIdx.x] = tex1Dfetch<uint4>(texture, int(threadIdx.x) - 2);
}

__global__ void paint(cudaSurfaceObject_t surface) {
    surf2Dwrite(int(threadIdx.x * 10 + threadIdx.y), surface, (int(threadIdx.x) - 1) * 4,
                threadIdx.y, cudaBoundaryModeZero);
}

__global__ void readBack(cudaSurfaceObject_t surface, uint4* out) {
    const int x = (int(threadIdx.x) - 1) * 4, y = int(threadIdx.y) - 1;
    out[threadIdx.y * blockDim.x + threadIdx.x] = {
        surf2Dread<unsigned>(surface, x, y, cudaBoundaryModeClamp),
        surf2Dread<unsigned>(surface, x, y, cudaBoundaryModeZero), 0, 0};
}

uint4* out;

cudaResourceDesc arrayOf(cudaChannelFormatDesc format, const void* data, int height) {
    cudaResourceDesc resource{};
    cudaMallocArray(&resource.res.array.array, &format, kWidth, height, cudaArraySurfaceLoadStore);
    const size_t rowBytes = kWidth * (format.x + format.y + format.z + format.w) / 8;
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, data, rowBytes, rowBytes, max(height, 1),
                        cudaMemcpyHostToDevice);
    return resource;
}

void tryEverySampling(const char* name, const cudaResourceDesc& resource,
                      cudaTextureReadMode readMode, int filters, bool is1D = false) {
    for (int number = 0; number < 8 * filters; ++number) {
        cudaTextureDesc sampling{};
        sampling.addressMode[0] = sampling.addressMode[1] = cudaTextureAddressMode(number % 4);
        sampling.normalizedCoords = number / 4 % 2;
        sampling.filterMode = cudaTextureFilterMode(number / 8);
        sampling.readMode = readMode;
        sampling.borderColor[0] = 0.3F;
        sampling.borderColor[1] = -0.7F;
        cudaTextureObject_t texture;
        if (cudaCreateTextureObject(&texture, &resource, &sampling, nullptr) != cudaSuccess)
            exit(1);
        sample<<<COUNT / 128, 128>>>(texture,
                                     sampling.normalizedCoords ? float2{1, 1} : float2{4, 2}, is1D,
                                     out + number * COUNT);
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(texture);
    }
    for (int filter = 0; filter < filters; ++filter)
        printDigest(name, &out[filter * 8 * COUNT].x, 8 * COUNT * 4);
}

void tryLinearMemory(void* data) {
    cudaResourceDesc resource{cudaResourceTypeLinear};
    cudaTextureDesc sampling{};
    cudaTextureObject_t texture;
    const auto create = [&] {
        return cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    };
    resource.res.linear = {data, cudaCreateChannelDesc<short2>(), 40};
    SHOW(create());
    fetch<<<1, 16>>>(texture, out);
    cudaDeviceSynchronize();
    printDigest("tex1Dfetch", &out->x, 64);
    SHOW((sampling.filterMode = cudaFilterModeLinear, create()));
    SHOW((sampling.readMode = cudaReadModeNormalizedFloat, create()));
    SHOW((resource.res.linear.desc = cudaCreateChannelDesc<int>(), create()));
    SHOW((resource.res.linear.desc = cudaCreateChannelDesc<float>(), create()));
    SHOW((resource.res.linear.desc = cudaCreateChannelDescHalf(), create()));
    SHOW((sampling = {}, resource.res.linear.desc = cudaCreateChannelDesc<double>(), create()));
    SHOW((resource.res.linear = {static_cast<char*>(data) + 4, cudaCreateChannelDesc<int>(), 40},
          create()));
    SHOW((resource.res.linear.devPtr = static_cast<char*>(data) + 32, create()));
    SHOW((resource.res.linear.devPtr = static_cast<char*>(data) + 256, create()));
    SHOW((resource.res.linear.devPtr = nullptr, create()));
    resource.resType = cudaResourceTypePitch2D;
    SHOW((resource.res.pitch2D = {data, cudaCreateChannelDesc<int>(), 7, 4, 28}, create()));
    SHOW((resource.res.pitch2D = {data, cudaCreateChannelDesc<int>(), 9, 4, 32}, create()));
    SHOW(cudaDestroyTextureObject(0));
}

void trySurface(const cudaResourceDesc& resource) {
    cudaSurfaceObject_t surface;
    SHOW(cudaCreateSurfaceObject(&surface, &resource));
    paint<<<1, dim3(9, 5)>>>(surface);
    readBack<<<1, dim3(9, 6)>>>(surface, out);
    cudaArray_t array = resource.res.array.array;
    int part[2][3];
    SHOW(cudaMemcpy2DFromArray(part, 12, array, 8, 1, 12, 2, cudaMemcpyDeviceToHost));
    printf("%d %d\n", part[0][0], part[1][2]);
    printDigest("surface", &out->x, 9 * 6 * 4);
    SHOW(cudaMemcpy2DFromArray(part, 12, array, 20, 1, 12, 2, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy2DFromArray(part, 8, array, 0, 0, 12, 2, cudaMemcpyDeviceToHost));
    SHOW(cudaDestroySurfaceObject(surface));
    SHOW(cudaFreeArray(array));
    SHOW(cudaFreeArray(nullptr));
    const cudaChannelFormatDesc three = cudaCreateChannelDesc<float3>(),
                                one = cudaCreateChannelDesc<float>();
    SHOW(cudaMallocArray(&array, &three, 4, 4));
    SHOW(cudaMallocArray(&array, &one, 0, 4));
    SHOW(cudaMallocArray(&array, &one, 4, 70000));
}

int main() {
    out = managed<uint4>(16 * COUNT);
    uint32_t bits[128];
    float floats[128], corners[128];
    half halves[128];
    for (int i = 0; i < 128; ++i) {
        bits[i] = scrambled(i);
        halves[i] = floats[i] = ldexpf(int(bits[i]), -28 - int(bits[i] % 8));
        corners[i] = i % 4 == i / 4 % kWidth % 2 + i / 4 / kWidth % 2 * 2;  // each shows one weight
    }
    const auto element = cudaReadModeElementType, scaled = cudaReadModeNormalizedFloat;
    tryEverySampling("weights", arrayOf(cudaCreateChannelDesc<float4>(), corners, kHeight), element,
                     2);
    tryEverySampling("float", arrayOf(cudaCreateChannelDesc<float>(), floats, kHeight), element, 2);
    tryEverySampling("float in 1D", arrayOf(cudaCreateChannelDesc<float>(), floats, 0), element, 2,
                     true);
    tryEverySampling("half", arrayOf(cudaCreateChannelDescHalf(), halves, kHeight), element, 2);
    tryEverySampling("uchar4", arrayOf(cudaCreateChannelDesc<uchar4>(), bits, kHeight), scaled, 2);
    tryEverySampling("signed char", arrayOf(cudaCreateChannelDesc<signed char>(), bits, kHeight),
                     scaled, 2);
    tryEverySampling("ushort", arrayOf(cudaCreateChannelDesc<unsigned short>(), bits, kHeight),
                     scaled, 2);
    tryEverySampling("short2", arrayOf(cudaCreateChannelDesc<short2>(), bits, kHeight), scaled, 2);
    tryEverySampling("char2", arrayOf(cudaCreateChannelDesc<char2>(), bits, kHeight), element, 1);

    void* data;
    cudaMalloc(&data, sizeof(floats));
    cudaMemcpy(data, floats, sizeof(floats), cudaMemcpyHostToDevice);
    cudaResourceDesc pitched{cudaResourceTypePitch2D};
    pitched.res.pitch2D = {data, cudaCreateChannelDesc<float>(), kWidth, kHeight, 32};
    tryEverySampling("pitched", pitched, element, 2);
    tryLinearMemory(data);
    trySurface(arrayOf(cudaCreateChannelDesc<int>(), bits, kHeight));
}
