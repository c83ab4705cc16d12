// Tells whether some bytes have changed. It is FNV-1a, because it is saved, and std::hash may
// differ between builds.
#pragma once

#include <cinttypes>
#include <cstdint>
#include <string>

#include "app/text.hpp"

namespace primer::lab {

inline std::string fingerprintOf(const std::string& bytes) {
    uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
    return app::format("%016" PRIx64, hash);
}

}  // namespace primer::lab
