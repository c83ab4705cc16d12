#include "lab/classroom/csv.hpp"

#include "app/text.hpp"
#include "lab/content/files.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

bool wouldBeFormula(const std::string& text) {
    return app::trimmed(text).find_first_of("=+-@") == 0;
}

// Such as 007, 3-4 and 1e5, which would become 7, a date and 100000.
bool wouldBeChanged(const std::string& text) {
    constexpr size_t kExactDigits = 11;
    const bool isPlainNumber = text.find_first_not_of("0123456789") == std::string::npos &&
                               text[0] != '0' && text.size() <= kExactDigits;
    return text.find_first_of("0123456789") == 0 &&
           text.find_first_not_of("0123456789.,:/%eE+- ") == std::string::npos && !isPlainNumber;
}

}  // namespace

std::string textCell(const std::string& text) {
    if (text.empty()) return "";
    const std::string line = printableLine(text);
    const char* guard = wouldBeFormula(line) || wouldBeChanged(line) ? "'" : "";
    return "\"" + (guard + replaced(line, "\"", "\"\"")) + "\"";
}

std::string csvText(const std::vector<std::vector<std::string>>& rows) {
    std::string text = "\xef\xbb\xbf";  // without a byte-order mark, Excel does not expect UTF-8
    for (const std::vector<std::string>& row : rows) text += app::join(row, ",") + "\r\n";
    return text;
}

}  // namespace primer::lab
