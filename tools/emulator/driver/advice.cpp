// Notes on a compiler's errors.
#include <algorithm>
#include <regex>

#include "driver/toolchain.hpp"

namespace primer::emulator {
namespace {

struct Advice {
    Words signs;  // clang's messages have one of these
    std::string note;
};

Advice refusedByBoth(const Words& signs, const std::string& mistake, const std::string& fix) {
    return {signs,
            mistake +
                " nvcc refuses this too, unless it never compiles that line.\n  Usual fix: " + fix};
}

Advice refusedByClang(const Words& signs, const std::string& what, const std::string& fix) {
    return {signs, "nvcc accepts " + what + ", but the emulator's compiler, clang, does not.\n" +
                       "  Usual fix: " + fix};
}

Advice lacking(const Words& signs, const std::string& feature) {
    return {signs, "the emulator does not support " + feature + '.'};
}

std::vector<Advice> allAdvice() {
    return {
        refusedByBoth(
            {"__host__ function from __global__", "__host__ function from __device__",
             "reference to __host__ function"},
            "device code calls a host function. A function without __device__ is compiled for the "
            "CPU only, even if it is constexpr, and so is most of the C++ library.",
            "write __device__ in front of your function, or __host__ __device__ if host code calls "
            "it too. Print with printf, use INT_MAX or FLT_MAX for limits, make random numbers "
            "with cuRAND, and give a kernel a pointer from cudaMalloc in place of a std::vector."),
        refusedByBoth({"reference to __host__ variable"},
                      "device code uses a host variable, which is in the CPU's memory.",
                      "pass its value to the kernel as an argument, or declare it __device__ or "
                      "__constant__. A number that never changes can be constexpr."),
        refusedByBoth(
            {"__device__ function from __host__ function", "reference to __device__ function"},
            "host code calls a device function, which is compiled for the GPU only.",
            "declare it __host__ __device__, so that both sides can call it. If the "
            "caller is meant for the GPU, write __device__ in front of the caller."),
        refusedByBoth({"not configured"}, "a kernel is called like a plain function.",
                      "launch it with kernel<<<blocks, threads>>>(...). If a thread should call "
                      "it, declare it __device__ instead of __global__."),
        refusedByBoth({"kernel call to non-global function"},
                      "a function is launched, but it is not a kernel.", "declare it __global__."),
        refusedByBoth({"Unicode character as whitespace", "unexpected character <U+"},
                      "code that is pasted from a page or a slide may have spaces, quotes and "
                      "dashes that only look like the plain ones.",
                      "delete the character, and type it again."),
        refusedByClang({"in __host__ __device__ function"},
                       "a __host__ __device__ function that uses what only one side has",
                       "put that line inside #ifdef __CUDA_ARCH__ or #ifndef __CUDA_ARCH__, or "
                       "declare the function for one side only."),
        refusedByClang(
            {"cannot overload __", "does not match any declaration",
             "target attributes do not match"},
            "__host__, __device__ or __global__ on only one of a function's declarations",
            "write the same words on each declaration."),
        refusedByClang({"variable-sized object may not be initialized"},
                       "a first value for an array whose size is a variable",
                       "use a std::vector, or make the size constexpr."),
        refusedByClang({"arithmetic on a pointer to void"}, "arithmetic on a void*",
                       "cast the pointer to char* first."),
        refusedByClang({"initialization is not supported for __shared__"},
                       "a __shared__ object whose class has a constructor",
                       "give the class an empty __device__ constructor, or declare `alignas(T) "
                       "__shared__ char bytes[sizeof(T)]`, and cast it to T*. "
                       "If the declaration has `= value`, which nvcc refuses too, let one thread "
                       "assign the value instead."),
        lacking({"__global__ function from __global__", "__global__ function from __device__",
                 "reference to __global__ function", "cudaGetParameterBuffer", "device-side kernel",
                 "kernel launch from __device__"},
                "launches from a kernel (dynamic parallelism). To call the function in the same "
                "thread, declare it __device__ instead of __global__"),
        lacking({"'cudaBindTexture", "template named 'texture'"},
                "texture references, which CUDA 12 removed. Use a texture object"),
        lacking({"'cudaMalloc3DArray'", "'cudaMallocMipmappedArray'", "'tex3D'", "Layered'",
                 "'tex2DLod'", "'texCubemap'", "'surf3D"},
                "3D, layered, cubemap and mipmapped textures"),
        lacking({"'cudaGraphAddMemAllocNode'"}, "allocation in a graph"),
        lacking({"'cudaGraphConditionalHandle'"}, "conditional graph nodes"),
        lacking({"'cudaGraphicsResource"}, "interoperation with graphics"),
        lacking({"'cudaIpc"}, "memory shared between processes"),
        lacking({"'cudaMemAccessDesc'"}, "access to another device's pool"),
        lacking({"'cuModuleLoad", "'cudaLibraryLoad"},
                "prebuilt GPU binaries. Put the kernel in a .cu file, and launch it by its name"),
        lacking({"'CUdeviceptr'", "'CUmodule'", "'cuDevice", "'cuCtx", "'cuMem"}, "the driver API"),
    };
}

// The first of CUDA's names that clang or g++ does not know. g++'s quotes depend on the locale.
std::string undeclaredName(const std::string& errors) {
    const std::string name = R"(\W+((?:cu(?:da|blas|rand|[A-Z_])|CU|__)\w*)\W)";
    const std::regex complaint("(?:undeclared identifier|unknown type name)" + name +
                               "|error:" + name + "+(?:was not declared|does not name a type)");
    for (const std::string& line : linesOf(errors)) {
        const std::string error = line.substr(std::min(line.find("error:"), line.size()), 200);
        std::smatch found;
        if (std::regex_search(error, found, complaint)) return found.str(1) + found.str(2);
    }
    return "";
}

}  // namespace

std::string adviceOn(const std::string& errors) {
    std::string notes;
    for (const Advice& advice : allAdvice()) {
        const auto isShown = [&](const std::string& sign) { return contains(errors, sign); };
        if (std::any_of(advice.signs.begin(), advice.signs.end(), isShown))
            notes += "cpu-nvcc: note: " + advice.note + '\n';
    }
    const std::string name = undeclaredName(errors);
    if (name.empty() || contains(notes, "does not support")) return notes;
    return notes + "cpu-nvcc: note: if its name is spelt correctly and its header is included, " +
           "then the emulator does not support " + name + ".\n";
}

}  // namespace primer::emulator
