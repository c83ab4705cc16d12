// The numbers that stand for streams, graphs and other objects in a program.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "model/failure.hpp"

namespace primer::emulator {

// No number is used twice, so a destroyed handle stays invalid. Small ones are likely garbage.
inline uintptr_t lastHandle = 0x57a0000;

template <typename Handle>
Handle newHandle() {
    return (Handle)(lastHandle += 16);  // NOLINT(performance-no-int-to-ptr)
}

// Make it with `new`, because programs destroy their objects in static destructors too.
template <typename Handle, typename Object>
class Handles {
public:
    // `noun` is "graph", say, and `creator` the function that makes one.
    Handles(const char* noun, const char* creator, cudaError_t error = cudaErrorInvalidValue)
        : noun_(noun), creator_(creator), error_(error) {}

    Handle add(Object object) {
        return objects_.emplace(newHandle<Handle>(), std::move(object)).first->first;
    }

    // Null if the handle means nothing.
    Object* find(Handle handle) {
        const auto found = objects_.find(handle);
        return found == objects_.end() ? nullptr : &found->second;
    }

    // These two throw a Refusal instead.
    Object& at(Handle handle) {
        if (Object* object = find(handle)) return *object;
        throw Refusal{error_, "The " + noun_ + " was never created, or has been destroyed.",
                      "make it with " + creator_ + " first, and destroy it once, at the end."};
    }
    void remove(Handle handle) {
        at(handle);
        objects_.erase(handle);
    }

private:
    std::string noun_;
    std::string creator_;
    cudaError_t error_;
    std::map<Handle, Object> objects_;
};

}  // namespace primer::emulator
