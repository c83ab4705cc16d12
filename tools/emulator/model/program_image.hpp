// Where the program's own code and data lie in memory.
#pragma once

#include <link.h>

#include <algorithm>
#include <vector>

#include "model/address_space.hpp"
#include "model/lasting.hpp"

namespace primer::emulator {

struct ProgramImage {
    ProgramImage() { dl_iterate_phdr(read, this); }

    static int read(dl_phdr_info* program, size_t /*bytes*/, void* result) {
        auto& image = *static_cast<ProgramImage*>(result);
        image.loadAddress = program->dlpi_addr;
        for (int i = 0; i < program->dlpi_phnum; ++i) {
            const auto& segment = program->dlpi_phdr[i];
            const AddressRange range{program->dlpi_addr + segment.p_vaddr, segment.p_memsz};
            const bool isLoaded = segment.p_type == PT_LOAD;
            if (isLoaded && image.whole.bytes == 0) image.whole.start = range.start;
            if (isLoaded) image.whole.bytes = range.start + range.bytes - image.whole.start;
            if (segment.p_type == PT_GNU_RELRO || (isLoaded && (segment.p_flags & PF_W) == 0))
                image.readOnly.push_back(range);
        }
        return 1;  // the program itself comes first, so stop before the libraries
    }

    bool isReadOnly(const void* address) const {
        return std::any_of(readOnly.begin(), readOnly.end(),
                           [&](const AddressRange& range) { return range.holds(address); });
    }

    uintptr_t loadAddress = 0;
    AddressRange whole;
    std::vector<AddressRange> readOnly;  // code, literals, constant tables and virtual tables
};

inline const ProgramImage& programImage() {
    return lasting<ProgramImage>();
}

}  // namespace primer::emulator
