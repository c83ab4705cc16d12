// Shows the wrong cells of a result.
#include "app/text.hpp"
#include "lab/marking/findings.hpp"

namespace primer::lab {
namespace {

constexpr size_t kValuesShown = 3;
constexpr size_t kMapRows = 12;
constexpr size_t kMapColumns = 48;

std::string describeCell(const Comparison& array, size_t cell) {
    const std::string place = array.isGrid()
                                  ? app::format("row %zu, column %zu of %s", cell / array.columns(),
                                                cell % array.columns(), array.argument.name.c_str())
                                  : app::format("%s[%zu]", array.argument.name.c_str(), cell);
    const ElementType& type = *array.argument.type;
    const std::string value =
        array.isWritten(cell) ? "is " + type.text(array.got[cell]) : "was not written";
    return place + " " + value + ", and should be " + type.text(array.expected[cell]) + "\n";
}

std::string mapOf(const Comparison& array, const std::vector<size_t>& wrong) {
    const auto divideUp = [](size_t a, size_t b) { return (a + b - 1) / b; };
    const size_t high = divideUp(array.rows(), kMapRows);
    const size_t wide = divideUp(array.columns(), kMapColumns);
    std::vector<std::string> lines(divideUp(array.rows(), high),
                                   std::string(divideUp(array.columns(), wide), '.'));
    for (const size_t cell : wrong) {
        char& mark = lines[cell / array.columns() / high][cell % array.columns() / wide];
        if (mark != 'x') mark = array.isWritten(cell) ? 'x' : '-';
    }
    const std::string scale =
        high * wide == 1 ? ""
                         : app::format("; each mark is the worst of %zu x %zu cells", high, wide);
    return app::format("\nA map of %s, which is %zu x %zu (. right, x wrong, - not written%s)\n",
                       array.argument.name.c_str(), array.rows(), array.columns(), scale.c_str()) +
           app::join(lines, "\n") + "\n";
}

}  // namespace

std::vector<size_t> Comparison::wrongCells() const {
    std::vector<size_t> cells;
    for (size_t cell = 0; cell < size(); ++cell) {
        if (isWrong(cell)) cells.push_back(cell);
    }
    return cells;
}

std::string Comparison::evidence() const {
    const std::vector<size_t> wrong = wrongCells();
    std::string text;
    for (size_t i = 0; i < std::min(kValuesShown, wrong.size()); ++i)
        text += describeCell(*this, wrong[i]);
    if (wrong.size() > kValuesShown)
        text += app::format("%zu of %zu values are wrong\n", wrong.size(), size());
    return isGrid() && size() > 1 ? text + mapOf(*this, wrong) : text;
}

}  // namespace primer::lab
