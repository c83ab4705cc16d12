// One variant of an optimisation ladder.
#pragma once

namespace primer {

template <typename Launch>
struct Variant {
    const char* name;  // what --variant takes
    Launch* launch;    // queues the kernel and returns without waiting for it
};

}  // namespace primer
