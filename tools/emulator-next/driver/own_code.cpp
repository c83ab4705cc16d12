#include "driver/own_code.hpp"

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <sstream>

namespace primer::emulator {
namespace {

bool isWordCharacter(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

size_t endOfToken(const std::string& line, size_t start) {
    const char first = line[start];
    size_t end = start + 1;
    if (isWordCharacter(first)) {
        const bool isNumber = first >= '0' && first <= '9';
        while (isWordCharacter(line[end]) || (isNumber && line[end] == '\'')) ++end;
    } else if (first == '"' || first == '\'') {
        while (end < line.size() && line[end] != first) end += line[end] == '\\' ? 2 : 1;
        ++end;
    } else {
        for (const char* pair : {"::", "&&", "||", "==", "!=", "<=", ">="}) {
            if (line.compare(start, 2, pair) == 0) return start + 2;
        }
    }
    return end;
}

}  // namespace

OwnCode::OwnCode(const std::string& preprocessed, const std::string& libraryFolder) {
    Place place;
    bool inLibrary = true;
    std::istringstream lines(preprocessed);
    for (std::string line; std::getline(lines, line); ++place.line) {
        if (line.rfind("# ", 0) == 0) {
            // A marker such as `# 12 "vector" 1 3` places the next line. 3 means a system header.
            std::istringstream marker(line.substr(2));
            marker >> place.line >> std::quoted(place.file);
            --place.line;
            inLibrary = place.file.rfind(libraryFolder, 0) == 0;
            for (int flag = 0; marker >> flag;) inLibrary = inLibrary || flag == 3;
        } else if (!inLibrary && line.rfind('#', 0) != 0) {
            readLine(line, place);
        }
    }
    foldAttributes();
}

void OwnCode::readLine(const std::string& line, Place place) {
    for (size_t at = line.find_first_not_of(" \t\r"); at != std::string::npos;) {
        const size_t end = endOfToken(line, at);
        place.column = static_cast<int>(at) + 1;
        tokens_.push_back({line.substr(at, end - at), place});
        at = line.find_first_not_of(" \t\r", end);
    }
}

void OwnCode::foldAttributes() {
    std::vector<Token> folded;
    for (size_t at = 0; at < size(); ++at) {
        if ((*this)[at] != "__attribute__") {
            folded.push_back(tokens_[at]);
            continue;
        }
        int depth = 0;
        do {
            ++at;
            depth += int{(*this)[at] == "("} - int{(*this)[at] == ")"};
            if (isOneOf(at, {"host", "device", "global", "shared", "constant"}))
                folded.push_back({"__" + tokens_[at].text + "__", tokens_[at].place});
        } while (depth > 0 && at < size());
    }
    tokens_ = std::move(folded);
}

bool OwnCode::isOneOf(size_t at, std::initializer_list<std::string_view> texts) const {
    return std::find(texts.begin(), texts.end(), (*this)[at]) != texts.end();
}

bool OwnCode::has(Span span, std::initializer_list<std::string_view> texts) const {
    for (size_t at = span.first; at < span.end; ++at) {
        if (isOneOf(at, texts)) return true;
    }
    return false;
}

std::optional<size_t> OwnCode::find(const Place& place) const {
    for (size_t at = 0; at < size(); ++at) {
        const Place& here = tokens_[at].place;
        if (here.line == place.line && here.column == place.column && here.file == place.file)
            return at;
    }
    return std::nullopt;
}

Span OwnCode::statementAt(size_t at) const {
    Span span{at, at};
    while (span.first > 0 && !isOneOf(span.first - 1, {";", "{", "}"})) --span.first;
    while (span.end < size() && !isOneOf(span.end, {";", "{", "}"})) ++span.end;
    return span;
}

std::optional<size_t> OwnCode::openAt(size_t at, std::string_view opening,
                                      std::string_view closing) const {
    for (int depth = 0; at-- > 0;) {
        depth += int{(*this)[at] == closing} - int{(*this)[at] == opening};
        if (depth < 0) return at;
    }
    return std::nullopt;
}

std::vector<Span> OwnCode::headsAround(size_t at) const {
    std::vector<Span> heads;
    for (auto brace = openAt(at, "{", "}"); brace; brace = openAt(*brace, "{", "}"))
        heads.push_back(statementAt(*brace));
    return heads;
}

}  // namespace primer::emulator
