// Reads the errors that clang prints.
#pragma once

#include <string>
#include <vector>

namespace primer::emulator {

struct Place {
    std::string file;
    int line = 0;
    int column = 0;

    std::string text() const { return file + ':' + std::to_string(line); }
};

struct ClangMessage {
    Place place;
    std::string text;

    bool says(const char* part) const { return text.find(part) != std::string::npos; }
};

struct ClangError : ClangMessage {
    std::vector<ClangMessage> notes;

    // Whether it is about a use of something on the other side, host or device.
    bool isAboutSides() const;
};

std::vector<ClangError> readClangErrors(const std::string& output);

}  // namespace primer::emulator
