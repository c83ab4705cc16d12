#include "tokeniser.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <memory>
#include <set>
#include <sstream>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "app/text.hpp"
#include "json_object.hpp"

namespace gpt2 {
namespace {

using primer::app::format;
using primer::app::UsageError;

// GPT-2's own pattern, with its \s spelled out: PCRE2's \s also takes U+180E, which is no space.
#define SPACES R"(\t-\r\x{85}\p{Z})"
constexpr const char* kWordPattern = R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+)"
                                     "| ?[^" SPACES R"(\p{L}\p{N}]+)"
                                     "|[" SPACES "]+(?![^" SPACES "])|[" SPACES "]+";
#undef SPACES

constexpr const char* kEndOfText = "<|endoftext|>";
constexpr uint64_t kMaxFileBytes = 64 << 20;
constexpr int kMaxUnusedTokens = 256;  // some models round their vocabulary up

// Both files spell each byte as a visible character. The bytes that are not visible, such as the
// space, take the characters from U+0100 on. Returns the bytes, or nothing for any other spelling.
std::string bytesFromSpelling(const std::string& spelling) {
    static const std::map<int, char> kByteOf = [] {
        std::map<int, char> bytes;
        for (int byte = 0, spare = 256; byte < 256; ++byte) {
            const bool isVisible = (byte > 32 && byte < 127) || (byte > 160 && byte != 173);
            bytes[isVisible ? byte : spare++] = static_cast<char>(byte);
        }
        return bytes;
    }();
    std::string bytes;
    for (size_t i = 0; i < spelling.size(); ++i) {
        int character = static_cast<unsigned char>(spelling[i]);
        if (character >= 0x80) {  // in UTF-8, these characters all take two bytes
            if (character >> 5 != 6 || ++i == spelling.size()) return "";
            character = (character & 0x1f) << 6 | (spelling[i] & 0x3f);
        }
        const auto found = kByteOf.find(character);
        if (found == kByteOf.end()) return "";
        bytes += found->second;
    }
    return bytes;
}

// Refuses a number that is out of range, or that already has a token in `bytes`.
int numberOf(const std::string& text, const nlohmann::json& number,
             const std::vector<std::string>& bytes, const std::string& file) {
    if (!text.empty() && number.is_number_unsigned() && number.get<uint64_t>() < bytes.size() &&
        bytes[number.get<int>()].empty())
        return number.get<int>();
    throw UsageError(format("%s: %s needs a number of its own, from 0 to %zu", file.c_str(),
                            inQuotes(text).c_str(), bytes.size() - 1));
}

}  // namespace

std::vector<std::string_view> splitIntoWords(std::string_view text) {
    int error = 0;
    PCRE2_SIZE where = 0;
    const std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> pattern(
        pcre2_compile(reinterpret_cast<PCRE2_SPTR>(kWordPattern), PCRE2_ZERO_TERMINATED, PCRE2_UTF,
                      &error, &where, nullptr),
        pcre2_code_free);
    if (!pattern) throw std::runtime_error("this PCRE2 library was built without Unicode");
    const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
        pcre2_match_data_create(1, nullptr), pcre2_match_data_free);

    std::vector<std::string_view> words;
    for (size_t start = 0; start < text.size(); start += words.back().size()) {
        // The first match checks the whole text. Every character starts some kind of word.
        const int result =
            pcre2_match(pattern.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                        start, start > 0 ? PCRE2_NO_UTF_CHECK : 0, match.get(), nullptr);
        if (result < 0) throw UsageError("the prompt is not text in UTF-8");
        words.push_back(text.substr(start, pcre2_get_ovector_pointer(match.get())[1] - start));
    }
    return words;
}

Tokeniser::Tokeniser(const std::filesystem::path& folder, int vocabulary) : bytes_(vocabulary) {
    readVocabulary(folder / "vocab.json");
    readMerges(folder / "merges.txt");
    if (tokenOfBytes_.count(kEndOfText) > 0) wholeTokens_[kEndOfText] = tokenOfBytes_[kEndOfText];
    if (exists(folder / "added_tokens.json")) readAddedTokens(folder / "added_tokens.json");
    for (int token = 0; token < vocabulary; ++token) {
        if (bytes_[token].empty()) bytes_[token] = format("<|token %d|>", token);
    }
}

void Tokeniser::readVocabulary(const std::filesystem::path& path) {
    const std::string name = path.string();
    const nlohmann::json tokens = parseObject(primer::app::readFile(path, kMaxFileBytes), name);
    if (tokens.size() > bytes_.size() || tokens.size() + kMaxUnusedTokens < bytes_.size()) {
        throw UsageError(format("%s has %zu tokens, but config.json gives the model %zu",
                                name.c_str(), tokens.size(), bytes_.size()));
    }
    for (const auto& entry : tokens.items()) {
        const int token = numberOf(entry.key(), entry.value(), bytes_, name);
        const std::string bytes = bytesFromSpelling(entry.key());
        if (bytes.empty())
            throw UsageError(name + ": " + inQuotes(entry.key()) +
                             " is not spelled as GPT-2's are");
        bytes_[token] = bytes;
        tokenOfBytes_[bytes] = token;
    }
    for (int byte = 0; byte < 256; ++byte) {
        if (tokenOfBytes_.count(std::string(1, static_cast<char>(byte))) == 0)
            throw UsageError(format("%s has no token for the byte %d", name.c_str(), byte));
    }
}

void Tokeniser::readMerges(const std::filesystem::path& path) {
    std::string text = primer::app::readFile(path, kMaxFileBytes);
    if (primer::app::startsWith(text, "\xEF\xBB\xBF")) text.erase(0, 3);  // a byte order mark
    if (text.find('\n') == text.npos) std::replace(text.begin(), text.end(), '\r', '\n');
    std::istringstream lines(text);
    std::vector<bool> isMade(bytes_.size());
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        std::string left, right, extra;
        std::istringstream(line) >> left >> right >> extra;
        if (left.empty() || primer::app::startsWith(left, "#version")) continue;
        const auto tokenOf = [&](const std::string& spelling) {
            const auto found = tokenOfBytes_.find(bytesFromSpelling(spelling));
            if (found != tokenOfBytes_.end() && extra.empty()) return found->second;
            throw UsageError(format("%s:%d: %s is not two tokens of vocab.json that make a third",
                                    path.string().c_str(), number, inQuotes(line).c_str()));
        };
        const int result = tokenOf(left + right);
        merges_.emplace(std::pair(tokenOf(left), tokenOf(right)), Merge{number, result});
        isMade[result] = true;
    }

    // A file that has lost lines would still work, but give other tokens than the model has learnt.
    for (size_t token = 0; token < bytes_.size(); ++token) {
        const std::string& bytes = bytes_[token];
        for (size_t cut = 1; !isMade[token] && cut < std::min<size_t>(bytes.size(), 256); ++cut) {
            if (tokenOfBytes_.count(bytes.substr(0, cut)) &&
                tokenOfBytes_.count(bytes.substr(cut))) {
                throw UsageError(
                    format("%s is cut off, or is another model's: no line makes token "
                           "%zu of vocab.json",
                           path.string().c_str(), token));
            }
        }
    }
}

// A model that was trained further may have tokens of its own, such as <|pad|>.
void Tokeniser::readAddedTokens(const std::filesystem::path& path) {
    const nlohmann::json tokens = parseObject(primer::app::readFile(path, kMaxFileBytes), path);
    for (const auto& entry : tokens.items()) {
        // It may also repeat a token of vocab.json, with the same number.
        const auto known = tokenOfBytes_.find(entry.key());
        const bool repeats = known != tokenOfBytes_.end() && entry.value() == known->second;
        const int token =
            repeats ? known->second : numberOf(entry.key(), entry.value(), bytes_, path);
        bytes_[token] = entry.key();
        wholeTokens_[entry.key()] = token;
    }
}

std::vector<int> Tokeniser::encode(std::string_view text) const {
    std::vector<int> tokens;
    while (true) {
        size_t end = text.npos;
        int next = 0;
        for (const auto& [spelling, token] : wholeTokens_) {
            if (const size_t place = text.find(spelling); place < end) end = place, next = token;
        }
        for (const std::string_view word : splitIntoWords(text.substr(0, end)))
            encodeWord(word, tokens);
        if (end == text.npos) return tokens;
        tokens.push_back(next);
        text.remove_prefix(end + bytes_[next].size());
    }
}

// Starts with a token for each byte, and merges the best pair of neighbours until none is left.
void Tokeniser::encodeWord(std::string_view word, std::vector<int>& tokens) const {
    std::map<size_t, int> tokenAt;  // by the place of its first byte
    for (size_t i = 0; i < word.size(); ++i) tokenAt[i] = tokenOfBytes_.at(std::string(1, word[i]));
    const auto mergeAt = [&](size_t place) -> const Merge* {
        const auto left = tokenAt.find(place);
        if (left == tokenAt.end() || std::next(left) == tokenAt.end()) return nullptr;
        const auto found = merges_.find({left->second, std::next(left)->second});
        return found == merges_.end() ? nullptr : &found->second;
    };

    std::set<std::pair<int, size_t>> queue;  // ranks and places
    const auto consider = [&](size_t place) {
        if (const Merge* merge = mergeAt(place)) queue.emplace(merge->rank, place);
    };
    for (size_t i = 0; i < word.size(); ++i) consider(i);
    while (!queue.empty()) {
        const auto [rank, place] = *queue.begin();
        queue.erase(queue.begin());
        const Merge* merge = mergeAt(place);
        if (merge == nullptr || merge->rank != rank) continue;  // another merge took one of the two
        const auto left = tokenAt.find(place);
        left->second = merge->result;
        tokenAt.erase(std::next(left));
        consider(place);
        if (place > 0) consider(std::prev(left)->first);
    }
    for (const auto& entry : tokenAt) tokens.push_back(entry.second);
}

}  // namespace gpt2
