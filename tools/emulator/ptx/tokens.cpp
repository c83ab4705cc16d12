#include "ptx/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "ptx/module.hpp"

namespace primer::emulator::ptx {
namespace {

bool isInWord(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$';
}

size_t lengthOfToken(std::string_view text) {
    const char first = text[0];
    if (first == '"') return std::min(text.find('"', 1), text.size() - 1) + 1;
    if (!isInWord(first) && first != '.' && first != '%') return 1;
    size_t length = 1;
    while (length < text.size()) {
        const bool isExponentsSign = std::isdigit(static_cast<unsigned char>(first)) != 0 &&
                                     (text[length] == '-' || text[length] == '+') &&
                                     std::tolower(text[length - 1]) == 'e' &&
                                     text.substr(0, length).find_first_of("xXfFdD") > length;
        if (isInWord(text[length]) || (text[length] == '.' && first != '.') || isExponentsSign) {
            ++length;
        } else if (text.substr(length, 2) == "::") {
            length += 2;
        } else {
            break;
        }
    }
    return length;
}

}  // namespace

void Tokens::skipSpaceAndComments() {
    const auto dropThrough = [&](std::string_view end) {
        text_.remove_prefix(std::min(text_.find(end), text_.size() - end.size()) + end.size());
    };
    while (!text_.empty()) {
        if (std::isspace(static_cast<unsigned char>(text_[0])) != 0) {
            text_.remove_prefix(1);
        } else if (text_.substr(0, 2) == "//") {
            dropThrough("\n");
        } else if (text_.substr(0, 2) == "/*") {
            dropThrough("*/");
        } else {
            return;
        }
    }
}

std::string_view Tokens::take() {
    skipSpaceAndComments();
    const std::string_view token = text_.substr(0, text_.empty() ? 0 : lengthOfToken(text_));
    text_.remove_prefix(token.size());
    return std::exchange(next_, token);
}

bool Tokens::accept(std::string_view token) {
    if (next_ != token) return false;
    take();
    return true;
}

void Tokens::expect(std::string_view token) {
    if (!accept(token)) fail("`" + std::string(token) + "` is missing");
}

void Tokens::fail(const std::string& message) const {
    throw Error("in PTX, " + message + " before `" + std::string(next_) + "`", location);
}

void Tokens::skipLine() {
    text_.remove_prefix(std::min(text_.find('\n'), text_.size()));
    take();
}

void Tokens::skipPast(std::string_view token) {
    while (!next_.empty() && next_ != token) take();
    expect(token);
}

}  // namespace primer::emulator::ptx
