// Things that nvcc lets a program spell in a way that clang refuses.
#pragma once

#include <set>
#include <string>

namespace primer::emulator {

// Changes `<< <`, one % before a register's name in asm, `#pragma unroll` with no loop or in a
// macro, `__shared__ alignas`, `typeof`, `consteval`, and the __shared__ objects on
// `sharedObjectLines`. No line moves.
std::string withSpellingsForClang(const std::string& source,
                                  const std::set<size_t>& sharedObjectLines = {});

// The lines of `file` where clang's `errors` may be about a __shared__ object's constructor.
std::set<size_t> linesOfSharedObjects(const std::string& errors, const std::string& file);

}  // namespace primer::emulator
