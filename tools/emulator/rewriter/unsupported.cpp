#include "rewriter/unsupported.hpp"

#include "rewriter/launches.hpp"

namespace primer::emulator {
namespace {

struct Feature {
    std::string_view prefix;
    const char* name;
};

constexpr Feature kFeatures[] = {
    {"cudaTextureObject", "textures"},
    {"cudaTextureDesc", "textures"},
    {"cudaResourceDesc", "textures"},
    {"cudaBindTexture", "textures"},
    {"cudaChannelFormat", "textures"},
    {"cudaArray", "textures"},
    {"cudaSurface", "surfaces"},
    {"cudaGraph", "graphs"},
    {"cudaStreamBeginCapture", "graphs"},
    {"cudaLaunchCooperative", "cooperative launches"},
    {"cudaLaunchKernel", "launches without <<<>>>"},
    {"cudaFuncGetAttributes", "register counts and other facts about compiled kernels"},
    {"nvcuda", "tensor cores"},
    {"__half", "half precision"},
    {"__cluster_dims__", "thread block clusters"},
    {"CUdevice", "the driver API"},
    {"cuInit", "the driver API"},
};

const char* featureAt(const Tokens& tokens, size_t at, bool inDeviceOnlyCode) {
    const std::string_view token = tokens[at];
    for (const Feature& feature : kFeatures) {
        if (token.substr(0, feature.prefix.size()) == feature.prefix) return feature.name;
    }
    if (token == "texture" && tokens[at + 1] == "<" && tokens[at + 3] != ")" &&
        tokens[at + 3] != ";")
        return "textures";
    if (!inDeviceOnlyCode) return nullptr;
    if (token == "asm" || token == "__asm__" || token == "__asm") return "inline PTX";
    if (token == "new" && tokens[at + 1] != "(") return "new in device code; use malloc";
    return startsLaunch(tokens, at) ? "launches from a kernel (dynamic parallelism)" : nullptr;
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
