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

std::vector<CsvRow> rowsOf(const std::string& text, char delimiter, size_t mostRows) {
    const std::string endsOfCell{delimiter, '\r', '\n'};
    size_t at = app::startsWith(text, kByteOrderMark) ? kByteOrderMark.size() : 0;
    const auto take = [&](char letter) {
        const bool isNext = at < text.size() && text[at] == letter;
        at += isNext ? 1 : 0;
        return isNext;
    };
    std::vector<CsvRow> rows;
    for (size_t line = 1; at < text.size() && rows.size() < mostRows; ++line) {
        CsvRow& row = rows.emplace_back(CsvRow{line, {}});
        do {
            const size_t begin = at;
            at = std::min(text.find_first_not_of(' ', at), text.size());
            std::string value;
            for (row.hasOpenQuote = take('"'); row.hasOpenQuote && at < text.size();) {
                const char letter = text[at++];
                row.hasOpenQuote = letter != '"' || take('"');
                if (row.hasOpenQuote) value += letter;
                if (letter == '\n') ++line;
            }
            const size_t end = std::min(text.find_first_of(endsOfCell, at), text.size());
            value.append(text, at, end - at);
            // Text that is pasted from a web page brings no-break spaces with it.
            row.cells.push_back({app::trimmed(replaced(value, "\xc2\xa0", " ")), begin, end});
            at = end;
        } while (take(delimiter));
        take('\r');
        take('\n');
    }
    return rows;
}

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
    constexpr size_t kMostRowsAboveHeader = 20;
    std::pair<bool, size_t> best{false, 0};
    for (const char delimiter : {',', ';', '\t'}) {
        for (const CsvRow& row : rowsOf(text_, delimiter, kMostRowsAboveHeader + 1)) {
            const std::pair fitness(isHeader(row), row.filledCells());
            if (fitness <= best) continue;
            best = fitness;
            header_ = row;
            delimiter_ = delimiter;
        }
    }
    for (CsvRow& row : rowsOf(text_, delimiter_, SIZE_MAX)) {
        if (row.hasOpenQuote) refuse(row.line, "a quote (\") is opened and never closed");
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
