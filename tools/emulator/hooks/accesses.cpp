// The functions that instrumented host code calls before each load and store.
#include "hooks/watch.hpp"

namespace primer::emulator {
namespace {

using Kind = Access::Kind;

void watchVolatile(const void* address, size_t bytes, Kind kind, Site site) {
    watch(address, bytes, kind, site, Access::Manner::Volatile);
    if (kind == Kind::Write) noteHostSignal();
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
extern "C" {

// clang-format off
#define PRIMER_HOOKS(n, name, kind)                                                        \
    void __tsan_##name##n(void* at) { watch(at, n, kind, PRIMER_SITE); }                   \
    void __tsan_unaligned_##name##n(void* at) { watch(at, n, kind, PRIMER_SITE); }         \
    void __tsan_volatile_##name##n(void* at) { watchVolatile(at, n, kind, PRIMER_SITE); }  \
    void __tsan_unaligned_volatile_##name##n(void* at) { watchVolatile(at, n, kind, PRIMER_SITE); }
#define PRIMER_HOOKS_FOR_SIZE(n) PRIMER_HOOKS(n, read, Kind::Read) PRIMER_HOOKS(n, write, Kind::Write)
PRIMER_HOOKS_FOR_SIZE(1)
PRIMER_HOOKS_FOR_SIZE(2)
PRIMER_HOOKS_FOR_SIZE(4)
PRIMER_HOOKS_FOR_SIZE(8)
PRIMER_HOOKS_FOR_SIZE(16)

void __tsan_read_range(void* at, size_t bytes) { watch(at, bytes, Kind::Read, PRIMER_SITE, Access::Manner::Bulk); }
void __tsan_write_range(void* at, size_t bytes) { watch(at, bytes, Kind::Write, PRIMER_SITE, Access::Manner::Bulk); }
void __tsan_vptr_update(void* at, void* /*table*/) { watch(at, sizeof(void*), Kind::Write, PRIMER_SITE); }
void __tsan_vptr_read(void* at) { watch(at, sizeof(void*), Kind::Read, PRIMER_SITE); }
void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
// clang-format on

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)

}  // namespace primer::emulator
