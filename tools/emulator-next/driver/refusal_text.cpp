// What a student reads when cpu-nvcc refuses a program as nvcc would.
#include "driver/refusals.hpp"

namespace primer::emulator {
namespace {

struct Explanation {
    std::string what;
    std::string why;
    std::string fix;
};

std::string fixForLibrary(const std::string& name) {
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    if (has("numeric_limits"))
        return "use a constant such as FLT_MAX or INT_MAX, or give --expt-relaxed-constexpr.";
    if (has("min") || has("max")) return "call CUDA's own min or max, with no std:: in front.";
    if (has("cout") || has("cerr") || has("print") || has("puts")) return "print with printf.";
    if (has("vector"))
        return "copy its data() to memory from cudaMalloc, and give the kernel that pointer.";
    if (has("rand")) return "make the random numbers on the host, and copy them to the device.";
    if (has("exit") || has("abort"))
        return "use return to end a thread, or assert to end a kernel.";
    return "do this in host code, or write a __device__ function of your own for it.";
}

Explanation explain(const Refusal& refusal) {
    using Kind = Refusal::Kind;
    const std::string name = '`' + refusal.name + '`';
    switch (refusal.kind) {
    case Kind::HostFunctionOnDevice:
        return {"device code calls the host function " + name,
                "A function without __device__ is compiled for the CPU only.",
                "write __device__ in front of its declaration, or __host__ __device__ if host "
                "code calls it too."};
    case Kind::ConstexprFunctionOnDevice:
        return {"device code calls the host function " + name,
                "A function without __device__ is for the CPU only, even if it is constexpr.",
                "write __host__ __device__ in front of its declaration, or give "
                "--expt-relaxed-constexpr."};
    case Kind::HostLibraryOnDevice:
        return {"device code uses " + name + ", which only host code can use",
                "Most of the C and C++ library is compiled for the CPU only.",
                fixForLibrary(refusal.name)};
    case Kind::HostVariableOnDevice:
        return {"device code uses the host variable " + name,
                "The variable is in the CPU's memory, which a GPU cannot read or write.",
                "pass its value to the kernel as an argument, or declare it __device__ or "
                "__constant__. A number that never changes can be constexpr."};
    case Kind::DeviceFunctionOnHost:
        return {"host code calls the device function " + name,
                "A function with only __device__ is compiled for the GPU only.",
                "declare it __host__ __device__, so that both sides can call it. If the "
                "calling function is meant for the GPU, write __device__ in front of that one."};
    case Kind::KernelCalled:
        return {"the kernel " + name + " is called like a plain function",
                "A __global__ function can only be launched, with a grid and a block size.",
                refusal.inDeviceCode
                    ? "declare it __device__ instead of __global__, so that a thread can call it."
                    : "launch it: " + refusal.name + "<<<blocks, threads>>>(...)."};
    case Kind::NonKernelLaunched:
        return {name + " is launched, but it is not a kernel",
                "Only a __global__ function can be launched with <<<>>>.",
                "declare it __global__."};
    }
    return {};
}

}  // namespace

std::string describe(const Refusal& refusal) {
    const Explanation explanation = explain(refusal);
    std::string text = refusal.place.text() + ": error: " + explanation.what + "\n";
    if (refusal.declaration) text += "  It is declared at " + refusal.declaration->text() + ".\n";
    return text + "  " + explanation.why +
           " nvcc refuses this too.\n  Usual fix: " + explanation.fix + "\n";
}

}  // namespace primer::emulator
