#include "rewriter/special_functions.hpp"

#include <string_view>

namespace primer::emulator {
namespace {

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

// Each function's name has one of these in it. TR1's versions share the definitions.
bool mayUseSpecialFunction(std::string_view text) {
    for (const char* part : {"airy_", "beta", "cyl_", "ellint_", "expint", "hermite", "hyperg",
                             "laguerre", "legendre", "sph_", "tr1/cmath", "zeta"}) {
        if (contains(text, part)) return true;
    }
    return false;
}

// The header also includes general ones, such as <limits>, which programs rely on.
std::string withoutDefinitions(std::string_view header) {
    std::string kept;
    bool isDefinition = true;
    for (size_t at = 0; at < header.size();) {
        const std::string_view line = header.substr(at, header.find('\n', at + 1) - at);
        if (line.substr(0, 3) == "\n# ")
            isDefinition = contains(line, "/bits/specfun.h\"") || contains(line, "/tr1/");
        if (!isDefinition || line.substr(0, 2) == "\n#") kept += line;
        at += line.size();
    }
    return kept;
}

}  // namespace

std::string withoutUnusedSpecialFunctions(std::string preprocessed) {
    const std::string_view text = preprocessed;
    const size_t first = text.find('\n', text.find("/bits/specfun.h\" 1 3"));
    const size_t end = text.find('\n', text.find("/cmath\" 2 3", first));
    if (end == std::string_view::npos || mayUseSpecialFunction(text.substr(end)))
        return preprocessed;
    preprocessed.replace(first, end - first, withoutDefinitions(text.substr(first, end - first)));
    return preprocessed;
}

}  // namespace primer::emulator
