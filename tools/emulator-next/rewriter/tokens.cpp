#include "rewriter/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <sstream>

namespace primer::emulator {
namespace {

bool isDigit(char character) {
    return std::isdigit(static_cast<unsigned char>(character)) != 0;
}

bool isNamePart(char character) {
    const auto byte = static_cast<unsigned char>(character);
    return std::isalnum(byte) != 0 || byte == '_' || byte == '$' || byte >= 0x80;
}

size_t lengthThrough(std::string_view rest, std::string_view ending, size_t from) {
    const size_t at = rest.find(ending, from);
    return at == std::string_view::npos ? rest.size() : at + ending.size();
}

size_t quotedLength(std::string_view rest) {
    size_t at = 1;
    while (at < rest.size() && rest[at] != rest[0] && rest[at] != '\n')
        at += rest[at] == '\\' ? 2 : 1;
    return std::min(at + 1, rest.size());
}

size_t tokenLength(std::string_view rest) {
    if (rest[0] == '"' || rest[0] == '\'') return quotedLength(rest);
    if (rest.substr(0, 2) == "::" || rest.substr(0, 2) == "->") return 2;
    if (!isNamePart(rest[0])) return 1;

    const bool isNumber = isDigit(rest[0]);  // which may hold separators, as in 1'000
    size_t length = 1;
    while (length < rest.size() && (isNamePart(rest[length]) || (isNumber && rest[length] == '\'')))
        ++length;
    const std::string_view word = rest.substr(0, length);
    const bool isRawPrefix =
        word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
    if (!isRawPrefix || rest.substr(length, 1) != "\"") return length;
    const size_t open = std::min(rest.find('(', length), rest.size());
    return lengthThrough(rest, ")" + std::string(rest.substr(length + 1, open - length - 1)) + "\"",
                         open);
}

}  // namespace

Tokens::Tokens(std::string_view source) : source_(source) {
    Token position{{}, 0, 1, false};
    for (std::string_view rest = source; !rest.empty();) {
        size_t length = 1;
        if (rest[0] == '#') {
            length = std::min(rest.find('\n'), rest.size());
            readDirective(rest.substr(0, length), position);
        } else if (rest.substr(0, 2) == "//") {
            length = lengthThrough(rest, "\n", 2);
        } else if (rest.substr(0, 2) == "/*") {
            length = lengthThrough(rest, "*/", 2);
        } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
            length = tokenLength(rest);
            position.text = rest.substr(0, length);
            tokens_.push_back(position);
        }
        position.line += static_cast<int>(std::count(rest.begin(), rest.begin() + length, '\n'));
        rest.remove_prefix(length);
    }
}

// The preprocessor leaves two kinds: pragmas, and markers such as `# 12 "a.cu" 1 3`.
void Tokens::readDirective(std::string_view directive, Token& position) {
    std::istringstream words{std::string(directive.substr(1))};
    std::string first;
    std::string second;
    words >> first >> std::quoted(second);
    if (first == "pragma" && (second.rfind("unroll", 0) == 0 || second.rfind("nv_", 0) == 0)) {
        edits_[directive.data()] = {directive.size(), "", "", ""};
    }
    if (first.empty() || !isDigit(first[0])) return;

    std::string flags;
    std::getline(words, flags);
    if (files_.back() != second) files_.push_back(second);
    position = {{}, files_.size() - 1, std::stoi(first) - 1, flags.find('3') != std::string::npos};
}

bool Tokens::isName(size_t index) const {
    const std::string_view text = (*this)[index];
    return !text.empty() && isNamePart(text[0]) && !isDigit(text[0]) && text.back() != '"';
}

bool Tokens::isOpening(size_t index) const {
    const std::string_view text = (*this)[index];
    return text == "(" || text == "[" || text == "{";
}

bool Tokens::isOneOf(size_t index, std::initializer_list<std::string_view> words) const {
    return std::find(words.begin(), words.end(), (*this)[index]) != words.end();
}

bool Tokens::isInEmulatorHeader(size_t index) const {
    return files_[tokens_[index].file].find("/emulator/include/") != std::string::npos;
}

size_t Tokens::enclosing(size_t index) const {
    for (size_t at = index - 1; at < size(); --at) {
        if (isOpening(at)) return at;
        if (isOneOf(at, {")", "]", "}"})) at = partner(at);
    }
    return size();
}

size_t Tokens::partner(size_t index) const {
    constexpr std::string_view kPairs = "()[]{}";
    const size_t kind = kPairs.find((*this)[index]);
    const std::string_view other = kPairs.substr(kind ^ 1, 1);
    int depth = 0;
    for (size_t at = index; at < size(); kind % 2 == 0 ? ++at : --at) {
        if ((*this)[at] == (*this)[index]) ++depth;
        if ((*this)[at] == other && --depth == 0) return at;
    }
    fail(index,
         "this '" + std::string((*this)[index]) + "' has no matching '" + std::string(other) + "'");
}

std::string Tokens::text(size_t first, size_t last) const {
    std::string joined;
    for (size_t at = first; at <= last; ++at) {
        const std::string_view previous = (*this)[at - 1];
        if (at > first && previous.data() + previous.size() != (*this)[at].data()) joined += ' ';
        joined += (*this)[at];
    }
    return joined;
}

std::string_view Tokens::gapBefore(size_t index) const {
    const char* start = (*this)[index - 1].data() + (*this)[index - 1].size();
    return {start, static_cast<size_t>((*this)[index].data() - start)};
}

std::vector<std::string_view> Tokens::pragmasBefore(size_t index) const {
    const std::string_view gap = gapBefore(index);
    std::vector<std::string_view> pragmas;
    for (size_t at = 0; (at = gap.find("#pragma", at)) != std::string_view::npos; ++at)
        pragmas.push_back(gap.substr(at, gap.find('\n', at) - at));
    return pragmas;
}

std::string Tokens::markerFor(size_t index) const {
    const Token& token = tokens_.at(index);
    const size_t offset = token.text.data() - source_.data();
    const size_t column = offset - (source_.rfind('\n', offset) + 1);
    std::ostringstream marker;
    marker << "\n# " << token.line << ' ' << std::quoted(files_[token.file])
           << (token.inSystemHeader ? " 3\n" : "\n") << std::string(column, ' ');
    return marker.str();
}

// The source's own markers also enter and leave files, which would not nest in another text.
std::string Tokens::excerpt(size_t first, size_t last) const {
    std::string copy = markerFor(first) + std::string((*this)[first]);
    for (size_t at = first + 1; at <= last; ++at) {
        const std::string gap(gapBefore(at));
        for (const std::string_view pragma : pragmasBefore(at)) copy += '\n' + std::string(pragma);
        copy += gap.find('#') == std::string::npos ? gap : markerFor(at);
        copy += (*this)[at];
    }
    return copy;
}

Tokens::Edit& Tokens::edit(size_t index) {
    const std::string_view text = tokens_.at(index).text;
    return edits_.try_emplace(text.data(), Edit{text.size(), "", std::string(text), ""})
        .first->second;
}

void Tokens::replace(size_t index, std::string text) {
    edit(index).text = std::move(text);
}

// Spaces keep the columns in compiler messages right.
void Tokens::erase(size_t first, size_t last) {
    for (size_t at = first; at <= last; ++at) replace(at, std::string((*this)[at].size(), ' '));
}

void Tokens::eraseWithPragmas(size_t first, size_t last) {
    erase(first, last);
    for (size_t at = first + 1; at <= last; ++at) {
        for (const std::string_view pragma : pragmasBefore(at))
            edits_[pragma.data()] = {pragma.size(), "", "", ""};
    }
}

void Tokens::insertBefore(size_t index, const std::string& text) {
    edit(index).before += text;
}

void Tokens::insertAfter(size_t index, const std::string& text) {
    edit(index).after += text;
}

std::string Tokens::render() const {
    std::string output;
    const char* copiedTo = source_.data();
    for (const auto& [start, change] : edits_) {
        output.append(copiedTo, start);
        output += change.before + change.text + change.after;
        copiedTo = start + change.replacedLength;
    }
    return output.append(copiedTo, source_.data() + source_.size());
}

void Tokens::fail(size_t index, const std::string& message) const {
    const Token& token = tokens_.at(std::min(index, size() - 1));
    throw SourceError(files_[token.file] + ":" + std::to_string(token.line) +
                      ": error: " + message);
}

}  // namespace primer::emulator
