#include "rewriter/unsupported.hpp"

#include "rewriter/launches.hpp"

namespace primer::emulator {
namespace {

struct Feature {
    std::string_view token;
    const char* name;
};

constexpr const char* kTextureReferences =
    "texture references, which CUDA 12 removed; use a texture object";
constexpr const char* kOtherTextures = "3D, layered, cubemap and mipmapped textures";

constexpr Feature kFeatures[] = {
    {"cudaBindTexture", kTextureReferences},
    {"cudaBindTexture2D", kTextureReferences},
    {"cudaBindTextureToArray", kTextureReferences},
    {"cudaMalloc3DArray", kOtherTextures},
    {"cudaMallocMipmappedArray", kOtherTextures},
    {"tex3D", kOtherTextures},
    {"tex1DLayered", kOtherTextures},
    {"tex2DLayered", kOtherTextures},
    {"tex2DLod", kOtherTextures},
    {"texCubemap", kOtherTextures},
    {"surf3Dread", kOtherTextures},
    {"surf3Dwrite", kOtherTextures},
    {"cudaGraphAddNode", "cudaGraphAddNode; use the call for that kind of node"},
    {"cudaGraphAddMemAllocNode", "allocation in a graph"},
    {"cudaGraphConditionalHandle", "conditional graph nodes"},
    {"cudaGraphicsResource", "interoperation with graphics"},
    {"cudaIpcGetMemHandle", "memory shared between processes"},
    {"cudaIpcMemHandle_t", "memory shared between processes"},
    {"cudaMemAccessDesc", "access to another device's pool"},
    {"block_tile_memory", "tiles of more than 32 threads"},
    {"__cluster_dims__", "thread block clusters"},
    {"this_cluster", "thread block clusters"},
    {"cudaLaunchAttributeClusterDimension", "thread block clusters"},
    {"CUtensorMap", "the tensor memory accelerator (TMA)"},
    {"CUcontext", "the driver API"},
    {"CUdevice", "the driver API"},
    {"CUdeviceptr", "the driver API"},
    {"CUmodule", "the driver API"},
    {"CUresult", "the driver API"},
    {"cuInit", "the driver API"},
};

const char* featureAt(const Tokens& tokens, size_t at, bool inDeviceOnlyCode) {
    const std::string_view token = tokens[at];
    for (const Feature& feature : kFeatures) {
        if (token == feature.token) return feature.name;
    }
    if (token == "texture" && tokens[at + 1] == "<" && tokens[at + 3] != ")" &&
        tokens[at + 3] != ";")
        return kTextureReferences;
    return inDeviceOnlyCode && startsLaunch(tokens, at)
               ? "launches from a kernel (dynamic parallelism)"
               : nullptr;
}

}  // namespace

void refuseUnsupported(const Tokens& tokens, size_t at, bool inDeviceOnlyCode) {
    if (tokens.isInSystemHeader(at)) return;
    if (const char* feature = featureAt(tokens, at, inDeviceOnlyCode)) {
        const std::string name(startsLaunch(tokens, at) ? "<<<" : tokens[at]);
        tokens.fail(at, "'" + name + "': the emulator does not support " + feature);
    }
}

}  // namespace primer::emulator
