#include "lab/content/text.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "app/json.hpp"

namespace primer::lab {

std::vector<std::string> linesOf(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(replaced(replaced(text, "\r\n", "\n"), "\r", "\n"));
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

std::vector<std::string> wordsOf(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

std::string replaced(std::string text, const std::string& part, const std::string& replacement) {
    std::string result;
    size_t start = 0;
    for (size_t at = 0; (at = text.find(part, start)) != std::string::npos;
         start = at + part.size())
        result.append(text, start, at - start).append(replacement);
    return result.append(text, start);
}

std::string printable(const std::string& text) {
    std::string valid = app::Json::parse(app::jsonText(text));
    std::replace_if(
        valid.begin(), valid.end(),
        [](unsigned char byte) {
            return (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f;
        },
        ' ');
    return valid;
}

std::string printableLine(const std::string& text) {
    return replaced(replaced(printable(text), "\n", " "), "\t", " ");
}

std::string listUnder(const std::string& heading, const std::vector<std::string>& lines) {
    if (lines.empty()) return "";
    std::string text = "\n" + printableLine(heading) + "\n";
    for (const std::string& line : lines) text += "  " + printableLine(line) + "\n";
    return text;
}

}  // namespace primer::lab
