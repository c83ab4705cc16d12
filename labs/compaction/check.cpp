#include "lab.hpp"

using primer::author::Arguments;

// The count is right. So the list is right if its entries all belong in it, and none is repeated.
std::string check(const Arguments& given, const Arguments& got, const Arguments& /*expected*/) {
    const primer::author::Array& values = given.array("values");
    std::vector<bool> isListed(values.size());
    for (size_t slot = 0; slot < static_cast<size_t>(got.value("count")); ++slot) {
        const auto position = static_cast<long long>(got.array("positions")[slot]);
        const std::string entry =
            "positions[" + std::to_string(slot) + "] is " + std::to_string(position);
        if (position < 0 || position >= static_cast<long long>(values.size()))
            return entry + ", which is not an index of `values`. Was that slot written?";
        if (values[position] <= given.value("threshold"))
            return entry + ", but the value there is not above the threshold.";
        if (isListed[position]) return entry + ", which is in the list already.";
        isListed[position] = true;
    }
    return "";
}
