#include "model/operation.hpp"

#include <cstring>

namespace primer::emulator {

KernelArguments::KernelArguments(const Kernel& kernel, void* const* values) {
    const auto& parameters = kernel.parameters;
    const size_t end = parameters.empty() ? 0 : parameters.back().offset + parameters.back().bytes;
    storage_ = std::make_shared<std::vector<Piece>>(end / sizeof(Piece) + 1);
    for (const Kernel::Parameter& parameter : parameters)
        std::memcpy(const_cast<char*>(data()) + parameter.offset, *values++, parameter.bytes);
}

}  // namespace primer::emulator
