#include "model/text.hpp"

namespace primer::emulator {

Text operator+(Text first, const Text& second) {
    first.pieces.insert(first.pieces.end(), second.pieces.begin(), second.pieces.end());
    return first;
}

Text lineOf(Site site) {
    Text text;
    text.pieces.push_back({"(unknown line)", site});
    return text;
}

}  // namespace primer::emulator
