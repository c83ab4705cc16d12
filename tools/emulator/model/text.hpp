// Words that mention places in the program. Finding a place's file and line is slow, so that waits
// until the text is printed.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace primer::emulator {

// A return address in host code, or a DeviceLine.
using Site = const void*;

struct Text {
    struct Piece {
        std::string words;
        Site site;  // in place of the words
    };

    Text() = default;
    Text(std::string words) : pieces{{std::move(words), nullptr}} {}
    Text(const char* words) : Text(std::string(words)) {}

    std::vector<Piece> pieces;
};

inline Text operator+(Text first, const Text& second) {
    first.pieces.insert(first.pieces.end(), second.pieces.begin(), second.pieces.end());
    return first;
}

// Prints as "file.cu:12".
inline Text lineOf(Site site) {
    Text text;
    text.pieces.push_back({"(unknown line)", site});
    return text;
}

}  // namespace primer::emulator
