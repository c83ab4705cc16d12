// The handles and descriptions that a program has created and not yet destroyed.
#pragma once

#include <map>
#include <memory>

#include "api/call.hpp"

namespace primer::emulator::blas {

// Never destroyed, because programs destroy handles in their own static destructors.
template <typename Object>
std::map<const Object*, std::unique_ptr<Object>>& liveObjects() {
    static auto& objects = *new std::map<const Object*, std::unique_ptr<Object>>;
    return objects;
}

template <typename Object>
bool isLive(const Object* object) {
    return liveObjects<Object>().count(object) > 0;
}

template <typename Object>
void createObject(const Call& call, Object** result, const Object& value) {
    auto object = std::make_unique<Object>(value);
    call.store(result, object.get());
    liveObjects<Object>()[*result] = std::move(object);
}

template <typename Object>
void destroyObject(const Object* object) {
    liveObjects<Object>().erase(object);
}

}  // namespace primer::emulator::blas
