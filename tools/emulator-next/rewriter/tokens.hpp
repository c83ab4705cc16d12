// Preprocessed C++ as a list of tokens that can be edited without moving any of them to another
// line.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace primer::emulator {

// Its message starts with "file:line: error: ".
class SourceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Tokens {
public:
    // `source` must outlive this object.
    explicit Tokens(std::string_view source);

    size_t size() const { return tokens_.size(); }

    // The token as it was written; empty past either end.
    std::string_view operator[](size_t index) const {
        return index < size() ? tokens_[index].text : std::string_view();
    }
    bool isName(size_t index) const;
    bool isOpening(size_t index) const;
    bool isOneOf(size_t index, std::initializer_list<std::string_view> words) const;
    bool isInSystemHeader(size_t index) const { return tokens_[index].inSystemHeader; }
    bool isInEmulatorHeader(size_t index) const;
    const std::string& fileOf(size_t index) const { return files_[tokens_[index].file]; }

    // Whether the name follows ., -> or ::, and so is not the variable of that name.
    bool isQualified(size_t index) const { return isOneOf(index - 1, {".", "->", "::"}); }

    // The innermost bracket that is open at `index`; size() if there is none.
    size_t enclosing(size_t index) const;

    // The bracket that pairs with the one at `index`, in either direction.
    size_t partner(size_t index) const;

    // The next token at the same depth of brackets.
    size_t skip(size_t index) const { return (isOpening(index) ? partner(index) : index) + 1; }

    // Tokens first to last, on one line.
    std::string text(size_t first, size_t last) const;

    // Tokens first to last with line markers, so that they keep their lines in any other text.
    std::string excerpt(size_t first, size_t last) const;

    // Text after which the next token has this token's file, line and column.
    std::string markerFor(size_t index) const;

    void replace(size_t index, std::string text);
    void erase(size_t first, size_t last);
    void eraseWithPragmas(size_t first, size_t last);
    void insertBefore(size_t index, const std::string& text);
    void insertAfter(size_t index, const std::string& text);

    std::string render() const;
    [[noreturn]] void fail(size_t index, const std::string& message) const;

private:
    struct Token {
        std::string_view text;
        size_t file;
        int line;
        bool inSystemHeader;
    };
    struct Edit {
        size_t replacedLength;
        std::string before;
        std::string text;
        std::string after;
    };

    Edit& edit(size_t index);
    std::string_view gapBefore(size_t index) const;
    std::vector<std::string_view> pragmasBefore(size_t index) const;
    void readDirective(std::string_view directive, Token& position);

    std::string_view source_;
    std::vector<Token> tokens_;
    std::vector<std::string> files_{"<source>"};
    std::map<const char*, Edit> edits_;  // by where they start in the source
};

}  // namespace primer::emulator
