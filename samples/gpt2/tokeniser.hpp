// Turns text into GPT-2's tokens and back, by byte pair encoding (BPE).
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace gpt2 {

// Cuts text into words, numbers, punctuation and spaces. No token crosses from one to the next.
// Throws UsageError unless the text is UTF-8.
std::vector<std::string_view> splitIntoWords(std::string_view text);

class Tokeniser {
public:
    // Reads vocab.json, merges.txt and any added_tokens.json, for a model with so many tokens.
    // Throws UsageError.
    Tokeniser(const std::filesystem::path& folder, int vocabulary);

    std::vector<int> encode(std::string_view text) const;

    // A token may hold only some of the bytes of a character.
    const std::string& bytesOf(int token) const { return bytes_.at(token); }

private:
    struct Merge {
        int rank;  // the lowest is applied first
        int result;
    };

    void readVocabulary(const std::filesystem::path& path);
    void readMerges(const std::filesystem::path& path);
    void readAddedTokens(const std::filesystem::path& path);
    void encodeWord(std::string_view word, std::vector<int>& tokens) const;

    std::vector<std::string> bytes_;
    std::unordered_map<std::string, int> tokenOfBytes_;
    std::map<std::pair<int, int>, Merge> merges_;
    std::map<std::string, int, std::greater<>> wholeTokens_;  // never split; the longer come first
};

}  // namespace gpt2
