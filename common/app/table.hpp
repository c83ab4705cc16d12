// A table with aligned columns, as plain text or as Markdown.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace primer::app {

class Table {
public:
    using Row = std::vector<std::string>;

    explicit Table(Row header) : rows_{std::move(header)} {}

    // Cells missing from the end are left blank.
    void add(Row row);

    // The first column is aligned left, and the rest, which hold numbers, right.
    std::string text() const;
    std::string markdown() const;

private:
    std::vector<Row> rows_;
};

}  // namespace primer::app
