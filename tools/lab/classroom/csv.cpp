#include "lab/classroom/csv.hpp"

#include <utility>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/ranges.hpp"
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

class CsvScanner {
public:
    CsvScanner(const std::string& text, char delimiter)
        : text_(text),
          delimiter_(delimiter),
          at_(app::startsWith(text, kByteOrderMark) ? kByteOrderMark.size() : 0) {}

    bool isDone() const { return at_ >= text_.size(); }
    bool hasOpenQuote() const { return hasOpenQuote_; }

    CsvRow nextRow() {
        CsvRow row{line_, {nextCell()}};
        while (take(delimiter_)) row.cells.push_back(nextCell());
        take('\r');
        take('\n');
        ++line_;
        return row;
    }

private:
    bool take(char letter) {
        if (isDone() || text_[at_] != letter) return false;
        ++at_;
        return true;
    }

    CsvCell nextCell() {
        const size_t begin = at_;
        while (take(' ')) {
        }
        std::string value = take('"') ? restOfQuoted() : "";
        while (!isDone() && text_[at_] != delimiter_ && text_[at_] != '\r' && text_[at_] != '\n')
            value += text_[at_++];
        // Text that is pasted from a web page brings no-break spaces with it.
        return {app::trimmed(replaced(value, "\xc2\xa0", " ")), begin, at_};
    }

    std::string restOfQuoted() {
        std::string value;
        while (!isDone()) {
            const char letter = text_[at_++];
            if (letter == '"' && !take('"')) return value;
            if (letter == '\n') ++line_;
            value += letter;
        }
        hasOpenQuote_ = true;
        return value;
    }

    const std::string& text_;
    char delimiter_;
    size_t at_;
    size_t line_ = 1;
    bool hasOpenQuote_ = false;
};

}  // namespace

std::string textCell(const std::string& text) {
    if (text.empty()) return "";
    const std::string line = printableLine(text);
    const char* guard = wouldBeFormula(line) || wouldBeChanged(line) ? "'" : "";
    return "\"" + (guard + replaced(line, "\"", "\"\"")) + "\"";
}

std::string csvText(const std::vector<std::vector<std::string>>& rows) {
    std::string text(kByteOrderMark);  // without it, Excel does not expect UTF-8
    for (const std::vector<std::string>& row : rows) text += app::join(row, ",") + "\r\n";
    return text;
}

std::string CsvRow::at(const std::optional<size_t>& column) const {
    return column && *column < cells.size() ? cells[*column].text : "";
}

size_t CsvRow::count(const std::string& lowerCaseText) const {
    return countIf(cells,
                   [&](const CsvCell& cell) { return app::lowerCase(cell.text) == lowerCaseText; });
}

CsvTable::CsvTable(std::string text, std::string fileName, const HeaderTest& isHeader)
    : text_(std::move(text)), fileName_(std::move(fileName)) {
    if (text_.find('\0') != std::string::npos)
        throw app::UsageError(fileName_ +
                              " is not CSV in UTF-8. If it is a workbook, or text in UTF-16, open "
                              "it in your spreadsheet and save it as \"CSV UTF-8\".");
    findHeader(isHeader);
    readRows();
}

void CsvTable::findHeader(const HeaderTest& isHeader) {
    constexpr size_t kMostRowsAboveHeader = 20;
    std::pair<bool, size_t> best{false, 0};
    for (const char delimiter : {',', ';', '\t'}) {
        CsvScanner scanner(text_, delimiter);
        for (size_t i = 0; i <= kMostRowsAboveHeader && !scanner.isDone(); ++i) {
            const CsvRow row = scanner.nextRow();
            const std::pair fitness(isHeader(row), row.filledCells());
            if (fitness <= best) continue;
            best = fitness;
            header_ = row;
            delimiter_ = delimiter;
        }
    }
}

void CsvTable::readRows() {
    CsvScanner scanner(text_, delimiter_);
    while (!scanner.isDone()) {
        CsvRow row = scanner.nextRow();
        if (scanner.hasOpenQuote()) refuse(row.line, "a quote (\") is opened and never closed");
        if (row.line <= header_.line || row.isBlank()) continue;
        for (size_t i = header_.cells.size(); i < row.cells.size(); ++i) {
            if (!row.at(i).empty())
                refuse(row.line, app::format("there are more cells than headings. Put quotes round "
                                             "a cell that has a '%c' in it",
                                             delimiter_));
        }
        rows_.push_back(std::move(row));
    }
}

std::optional<size_t> CsvTable::column(const std::vector<std::string>& headings) const {
    for (size_t i = 0; i < header_.cells.size(); ++i) {
        if (isAmong(app::lowerCase(header_.at(i)), headings)) return i;
    }
    return std::nullopt;
}

void CsvTable::refuse(size_t line, const std::string& why) const {
    throw app::UsageError(printableLine(fileName_ + ", line " + std::to_string(line) + ": " + why));
}

std::string CsvTable::excerpt(
    const std::set<size_t>& columns, size_t changed,
    const std::map<size_t, std::optional<std::string>>& valuesByRow) const {
    const char* newline = text_[header_.cells.back().end] == '\r' ? "\r\n" : "\n";
    std::string result(app::startsWith(text_, kByteOrderMark) ? kByteOrderMark : "");
    const auto add = [&](const CsvRow& row, const std::optional<std::string>& value) {
        std::vector<std::string> cells;
        for (const size_t i : columns) {
            // A spreadsheet may leave out the empty cells at the end of a row.
            const CsvCell old = i < row.cells.size() ? row.cells[i] : CsvCell{};
            std::string& cell = cells.emplace_back(text_, old.begin, old.end - old.begin);
            if (i != changed || !value) continue;
            const bool isQuoted = cell[0] == '"' || value->find(delimiter_) != std::string::npos;
            cell = isQuoted ? "\"" + *value + "\"" : *value;
        }
        result += app::join(cells, {&delimiter_, 1}) + newline;
    };
    add(header_, std::nullopt);
    for (const auto& [row, value] : valuesByRow) add(rows_[row], value);
    return result;
}

}  // namespace primer::lab
