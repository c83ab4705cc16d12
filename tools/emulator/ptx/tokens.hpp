// Cuts PTX into words, numbers, strings and signs.
#pragma once

#include <string>
#include <string_view>

namespace primer::emulator::ptx {

class Tokens {
public:
    explicit Tokens(std::string_view text) : text_(text) { take(); }

    // Empty at the end. A directive such as .reg ends at the next dot, and other words do not.
    std::string_view peek() const { return next_; }
    std::string_view take();
    bool accept(std::string_view token);

    // These throw an Error.
    void expect(std::string_view token);
    [[noreturn]] void fail(const std::string& message) const;

    // Drops the next token, and the rest of its line.
    void skipLine();
    void skipPast(std::string_view token);

    unsigned location = 0;  // for errors

private:
    void skipSpaceAndComments();

    std::string_view text_;
    std::string_view next_;
};

}  // namespace primer::emulator::ptx
