#pragma once

namespace primer::emulator {

// The one object of this type. It is made at its first use and never destroyed, because programs
// call CUDA in their own static constructors and destructors.
template <typename T>
T& lasting() {
    static T* const instance = new T;
    return *instance;
}

}  // namespace primer::emulator
