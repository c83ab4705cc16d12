#include "checker/host_memory.hpp"

#include <link.h>

#include <algorithm>

#include "scheduler/scheduler.hpp"

namespace primer::emulator {

void HostMemory::survey() {
    ranges_ = {
        {reinterpret_cast<uintptr_t>(running.kernel->body), running.kernel->bodyBytes, false}};
    const auto addSegments = [](dl_phdr_info* library, size_t, void* list) {
        auto& ranges = *static_cast<std::vector<Range>*>(list);
        for (int i = 0; i < library->dlpi_phnum; ++i) {
            const auto& segment = library->dlpi_phdr[i];
            if (segment.p_type == PT_TLS) {
                ranges.insert(
                    ranges.begin() + 1,
                    {reinterpret_cast<uintptr_t>(library->dlpi_tls_data), segment.p_memsz, true});
            } else if (segment.p_type == PT_GNU_RELRO ||
                       (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0)) {
                ranges.push_back({library->dlpi_addr + segment.p_vaddr, segment.p_memsz, false});
            }
        }
        return 1;  // device code is all in the program itself, which comes first
    };
    dl_iterate_phdr(addSegments, &ranges_);
}

bool HostMemory::kernelMay(const Access& access) const {
    return std::any_of(ranges_.begin(), ranges_.end(), [&](const Range& range) {
        return reinterpret_cast<uintptr_t>(access.address) - range.start < range.bytes &&
               (range.writable || access.kind == Access::Kind::Read);
    });
}

}  // namespace primer::emulator
