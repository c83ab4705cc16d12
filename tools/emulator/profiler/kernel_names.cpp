#include "profiler/kernel_names.hpp"

#include <string_view>

#include "ptx/program.hpp"
#include "report/source_lines.hpp"

namespace primer::emulator {

std::string signatureOf(const Kernel& kernel) {
    constexpr std::string_view kResult = "void ";  // only a template's signature has it
    return kernel.signature.substr(kernel.signature.rfind(kResult, 0) == 0 ? kResult.size() : 0);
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

bool isLibraryKernel(const Kernel& kernel) {
    for (const ptx::Instruction& instruction : kernel.program->kernel->instructions) {
        const DeviceLine* outermost = instruction.site;
        while (outermost->inlinedAt != nullptr) outermost = outermost->inlinedAt;
        if (outermost->line > 0) return sourceLines({outermost}).front().file.empty();
    }
    return false;
}

}  // namespace primer::emulator
