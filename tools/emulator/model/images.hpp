// Where the program and its shared libraries lie in memory. Each such loaded file is an image.
#pragma once

#include <string>
#include <vector>

#include "model/address_space.hpp"

namespace primer::emulator {

struct Image {
    uintptr_t bias = 0;  // from an address in the file to that in memory
    AddressRange whole;
    std::vector<AddressRange> readOnly;  // code, literals, constant tables and virtual tables
    AddressRange managed;                // its __managed__ variables
    int file = -1;                       // kept open, because a rebuild replaces what is on disk
    bool isProgram = false;
    bool isLoaded = true;
    bool hasCudaFile = false;
    bool hasWatchedFile = false;  // one that was built with --check or --profile
    bool isPyTorchExtension = false;

    // Optimised kernels cannot be checked or counted, so they run unseen beside those that can.
    bool isWatched() const;

    // A path by which another process can read the file.
    std::string path() const;
};

// The image that holds the address, which is added if it is new. Its library must be loaded.
Image& addImage(const void* address);

Image& programImage();

// Null unless it is the program, the emulator, or a library with a .cu file.
Image* imageAt(const void* address);

bool isInReadOnlyImage(const void* address);

}  // namespace primer::emulator
