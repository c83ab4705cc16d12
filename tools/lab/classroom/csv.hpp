// CSV that a spreadsheet opens with its accents intact, and with no cell taken for a formula.
#pragma once

#include <string>
#include <vector>

namespace primer::lab {

// For what people wrote. Numbers go into a row as they are.
std::string textCell(const std::string& text);

std::string csvText(const std::vector<std::vector<std::string>>& rows);

}  // namespace primer::lab
