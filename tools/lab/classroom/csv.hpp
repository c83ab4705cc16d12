// Reads the CSV that platforms and spreadsheets save, and writes CSV that a spreadsheet opens with
// its accents intact and with no cell taken for a formula.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace primer::lab {

// For what people wrote. Numbers go into a row as they are.
std::string textCell(const std::string& text);

std::string csvText(const std::vector<std::vector<std::string>>& rows);

constexpr uint64_t kMaxCsvBytes = 64 << 20;

// It knows where it lies in the text, so that a part of a table can be written again as it was.
struct CsvCell {
    std::string text;  // without its quotes, and without spaces at either end
    size_t begin;
    size_t end;
};

struct CsvRow {
    size_t line;
    std::vector<CsvCell> cells;
    bool hasOpenQuote = false;  // the text ends within it

    // Empty past the end of a short row, and where there is no such column.
    std::string at(const std::optional<size_t>& column) const;
    size_t filledCells() const { return cells.size() - count(""); }
    bool isBlank() const { return filledCells() == 0; }

    // The cells that have this text in any letter case.
    size_t count(const std::string& lowerCaseText) const;
};

class CsvTable {
public:
    using HeaderTest = std::function<bool(const CsvRow&)>;

    // Commas, semicolons or tabs may part the cells, and titles may come above the header. If no
    // row passes the test, the widest is taken, so that the caller can say what it lacks.
    // Throws UsageError, with `fileName` and the line, if the text is not such a table.
    CsvTable(std::string text, std::string fileName, const HeaderTest& isHeader);

    const CsvRow& header() const { return header_; }
    const std::vector<CsvRow>& rows() const { return rows_; }  // below the header, and not blank
    char delimiter() const { return delimiter_; }

    // The first column whose heading is one of these, which are in lower case.
    std::optional<size_t> column(const std::vector<std::string>& headings) const;

    [[noreturn]] void refuse(size_t line, const std::string& why) const;

    // The header and some rows, with only some columns. A row that has a value gets it, with no
    // quotes in it, in the column `changed`.
    std::string excerpt(const std::set<size_t>& columns, size_t changed,
                        const std::map<size_t, std::optional<std::string>>& valuesByRow) const;

private:
    std::string text_;
    std::string fileName_;
    char delimiter_ = ',';
    CsvRow header_{};
    std::vector<CsvRow> rows_;
};

}  // namespace primer::lab
