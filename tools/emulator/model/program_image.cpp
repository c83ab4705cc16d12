#include "model/program_image.hpp"

#include <link.h>

namespace primer::emulator {
namespace {

dl_phdr_info describeProgram() {
    dl_phdr_info program{};
    dl_iterate_phdr(
        [](dl_phdr_info* library, size_t, void* result) {
            *static_cast<dl_phdr_info*>(result) = *library;
            return 1;  // the program itself comes first
        },
        &program);
    return program;
}

ProgramImage readImage() {
    const dl_phdr_info program = describeProgram();
    ProgramImage image;
    image.loadAddress = program.dlpi_addr;
    size_t count = 0;
    for (int i = 0; i < program.dlpi_phnum; ++i) {
        const auto& segment = program.dlpi_phdr[i];
        const AddressRange range{program.dlpi_addr + segment.p_vaddr, segment.p_memsz};
        const bool isLoaded = segment.p_type == PT_LOAD;
        if (isLoaded && image.whole.bytes == 0) image.whole.start = range.start;
        if (isLoaded) image.whole.bytes = range.start + range.bytes - image.whole.start;
        const bool isReadOnly =
            segment.p_type == PT_GNU_RELRO || (isLoaded && (segment.p_flags & PF_W) == 0);
        if (isReadOnly && count < image.readOnly.size()) image.readOnly[count++] = range;
    }
    return image;
}

}  // namespace

const ProgramImage& programImage() {
    static const ProgramImage image = readImage();
    return image;
}

}  // namespace primer::emulator
