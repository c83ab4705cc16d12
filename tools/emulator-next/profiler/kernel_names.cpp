#include "profiler/kernel_names.hpp"

#include <cxxabi.h>

#include <cstdlib>

namespace primer::emulator {

std::string signatureOf(const Kernel& kernel) {
    if (kernel.mangledTag == nullptr) return kernel.name;
    char* demangled = abi::__cxa_demangle(kernel.mangledTag, nullptr, nullptr, nullptr);
    if (demangled == nullptr) return kernel.name;
    const std::string tag = demangled;
    std::free(demangled);
    return tag.substr(0, tag.rfind("::"));  // the tag is declared inside the kernel
}

std::string instanceNameOf(const Kernel& kernel) {
    const std::string signature = signatureOf(kernel);
    // Both lists may hold brackets of their own, so each is matched from its end.
    const auto startOfList = [&](size_t end, char open, char close) {
        if (end == 0 || signature[end - 1] != close) return end;
        int depth = 0;
        do {
            --end;
            depth += (signature[end] == close ? 1 : 0) - (signature[end] == open ? 1 : 0);
        } while (depth > 0 && end > 0);
        return end;
    };
    const size_t parameters = startOfList(signature.size(), '(', ')');
    const size_t arguments = startOfList(parameters, '<', '>');
    return kernel.name + signature.substr(arguments, parameters - arguments);
}

}  // namespace primer::emulator
