// The program's own part of clang's preprocessed output, as tokens. Libraries are left out.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/clang_errors.hpp"

namespace primer::emulator {

// The tokens from `first` up to, but not including, `end`.
struct Span {
    size_t first;
    size_t end;
};

// CUDA's attributes are single tokens again, such as __device__. Other attributes are dropped.
class OwnCode {
public:
    // System headers, and files under `libraryFolder`, are libraries.
    OwnCode(const std::string& preprocessed, const std::string& libraryFolder);

    size_t size() const { return tokens_.size(); }

    // Empty past either end.
    std::string_view operator[](size_t at) const {
        return at < size() ? std::string_view(tokens_[at].text) : std::string_view();
    }
    bool isOneOf(size_t at, std::initializer_list<std::string_view> texts) const;
    bool has(Span span, std::initializer_list<std::string_view> texts) const;

    // Nothing if the place is in a library.
    std::optional<size_t> find(const Place& place) const;

    // The statement or declaration around a token. It ends at a semicolon or a brace.
    Span statementAt(size_t at) const;

    // The innermost `opening` before `at` that is still open there.
    std::optional<size_t> openAt(size_t at, std::string_view opening,
                                 std::string_view closing) const;

    // What stands before each brace around a token, innermost first: `if (i < n)`, `int main()`.
    std::vector<Span> headsAround(size_t at) const;

private:
    struct Token {
        std::string text;
        Place place;
    };

    void readLine(const std::string& line, Place place);
    void foldAttributes();

    std::vector<Token> tokens_;
};

}  // namespace primer::emulator
