#include "app/table.hpp"

#include <algorithm>

#include "app/text.hpp"

namespace primer::app {
namespace {

std::vector<int> columnWidths(const std::vector<Table::Row>& rows) {
    std::vector<int> widths(rows.front().size(), 3);  // Markdown's rule is at least "---"
    for (const Table::Row& row : rows) {
        for (size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], static_cast<int>(row[column].size()));
        }
    }
    return widths;
}

}  // namespace

void Table::add(Row row) {
    row.resize(rows_.front().size());
    rows_.push_back(std::move(row));
}

std::string Table::text() const {
    const std::vector<int> widths = columnWidths(rows_);
    std::string text;
    for (const Row& row : rows_) {
        std::string line = format("%-*s", widths[0], row[0].c_str());
        for (size_t column = 1; column < row.size(); ++column) {
            line += format("   %*s", widths[column], row[column].c_str());
        }
        text += "  " + line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

std::string Table::markdown() const {
    std::vector<Row> rows = rows_;
    for (Row& row : rows) std::transform(row.begin(), row.end(), row.begin(), escapeMarkdown);
    const std::vector<int> widths = columnWidths(rows);
    Row rule;
    for (const int width : widths) rule.emplace_back(width, '-');
    rows.insert(rows.begin() + 1, rule);

    std::string text;
    for (const Row& row : rows) {
        for (size_t column = 0; column < row.size(); ++column) {
            text += format("| %-*s ", widths[column], row[column].c_str());
        }
        text += "|\n";
    }
    return text;
}

}  // namespace primer::app
