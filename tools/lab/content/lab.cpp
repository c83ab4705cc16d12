#include "lab/content/lab.hpp"

#include <fnmatch.h>

#include "app/errors.hpp"
#include "app/text.hpp"

namespace primer::lab {

void refuseWarnings(const Lab& lab) {
    if (!lab.warnings.empty()) throw app::UsageError(app::join(lab.warnings, "\n  "));
}

std::string hiddenCaseName(size_t number) {
    return "hidden case " + std::to_string(number);
}

int Bench::pointsFor(double ratio) const {
    int earned = 0;
    for (const SpeedBand& band : bands) {
        if (ratio >= band.ratio) earned = band.points;
    }
    return earned;
}

bool Lab::allowsLibraryCall(const std::string& function) const {
    return anyOf(libraries, [&](const std::string& pattern) {
        return fnmatch(pattern.c_str(), function.c_str(), 0) == 0;
    });
}

std::string Lab::signature(const Stage& stage) const {
    const auto declaration = [&](size_t i) {
        const Argument& argument = arguments[i];
        return app::format("%s%s%s %s", argument.use == Argument::Use::In ? "const " : "",
                           argument.type->name, argument.isArray() ? "*" : "",
                           argument.name.c_str());
    };
    return "void " + stage.function + "(" +
           app::join(transformed(stage.parameters, declaration), ", ") + ")";
}

}  // namespace primer::lab
