// The numbers that stand for streams, graphs and other objects in a program.
#pragma once

#include <map>

#include "model/lasting.hpp"
#include "model/operation.hpp"

namespace primer::emulator {

// No number is used twice, so a destroyed handle stays invalid. Small ones are likely garbage.
inline uintptr_t lastHandle = 0x57a0000;

// The objects of one kind that the program has created and not yet destroyed.
template <typename Handle, typename Object, typename Error = cudaError_t>
struct Handles {
    // For the Refusal that `at` and `remove` throw: "graph", say, and the function that makes one.
    const char* noun;
    const char* creator;
    Error error = cudaErrorInvalidValue;

    static auto& objects() { return lasting<std::map<Handle, Object>>(); }

    Handle add(Object object) {
        const auto handle = (Handle)(lastHandle += 16);  // NOLINT(performance-no-int-to-ptr)
        return objects().emplace(handle, std::move(object)).first->first;
    }

    // Null if the handle means nothing.
    Object* find(Handle handle) {
        const auto found = objects().find(handle);
        return found == objects().end() ? nullptr : &found->second;
    }

    Object& at(Handle handle) {
        if (Object* object = find(handle)) return *object;
        throw RefusalWith<Error>{
            error, "The " + Text(noun) + " was never created, or has been destroyed.",
            "make it with " + Text(creator) + " first, and destroy it once, at the end."};
    }

    void remove(Handle handle) {
        at(handle);
        objects().erase(handle);
    }
};

}  // namespace primer::emulator
