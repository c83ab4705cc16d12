// Where the program's own code and data lie in memory.
#pragma once

#include <link.h>

#include "model/address_space.hpp"

namespace primer::emulator {

inline dl_phdr_info programImage() {
    const auto keep = [](dl_phdr_info* image, size_t /*bytes*/, void* result) {
        *static_cast<dl_phdr_info*>(result) = *image;
        return 1;  // the program itself comes first, so stop before the libraries
    };
    dl_phdr_info program{};
    dl_iterate_phdr(keep, &program);
    return program;
}

// Whether it is in the program's code, literals, constant tables or virtual tables.
inline bool isInReadOnlyImage(const void* address) {
    static const dl_phdr_info program = programImage();
    for (int i = 0; i < program.dlpi_phnum; ++i) {
        const auto& segment = program.dlpi_phdr[i];
        const AddressRange range{program.dlpi_addr + segment.p_vaddr, segment.p_memsz};
        const bool isReadOnly = segment.p_type == PT_GNU_RELRO ||
                                (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0);
        if (isReadOnly && range.holds(address)) return true;
    }
    return false;
}

}  // namespace primer::emulator
