#include "driver/ir/places.hpp"

#include <cstdlib>

namespace primer::emulator::ir {
namespace {

unsigned numberAfter(const std::string& node, std::string_view key) {
    return static_cast<unsigned>(std::strtoul(between(node, key, ",").c_str(), nullptr, 10));
}

}  // namespace

std::string Place::text() const {
    const std::string here = std::filesystem::current_path().string() + '/';
    return file.substr(startsWith(file, here) ? here.size() : 0) + ':' + std::to_string(line);
}

Place Places::of(unsigned node) const {
    if (node == 0) return {};
    const std::string* text = &module_.nodes.at(node);
    Place place{"", numberAfter(*text, "line: "), numberAfter(*text, "column: "),
                numberAfter(*text, "inlinedAt: !")};
    while (!contains(*text, " file: !") && contains(*text, "scope: !"))
        text = &module_.nodes.at(numberAfter(*text, "scope: !"));
    if (contains(*text, " file: !")) {
        const std::string& file = module_.nodes.at(numberAfter(*text, " file: !"));
        const std::string name = unquoted(between(file, "filename: \"", "\""));
        place.file =
            name[0] == '/' ? name : unquoted(between(file, "directory: \"", "\"")) + '/' + name;
    }
    return place;
}

Place Places::of(const Function& function) const {
    return of(numberAfter(function.header, "!dbg !"));
}

bool Places::isOwn(const Function& function) const {
    const std::string file = of(function).file;
    return !file.empty() && isProgramsOwn(file);
}

const Words& Places::linesIn(const std::string& file) {
    const auto [entry, isNew] = files_.try_emplace(file);
    if (isNew) entry->second = linesOf(contentOf(file));
    return entry->second;
}

std::string Places::lineAt(const Place& place) {
    const Words& lines = linesIn(place.file);
    return place.line - 1 < lines.size() ? lines[place.line - 1] : "";
}

std::string numberLocations(Module& module) {
    const Places places(module);
    std::string directives;
    for (auto& [number, node] : module.nodes) {
        if (!startsWith(node, "distinct !DISubprogram(") && !contains(node, "!DILocation("))
            continue;
        const Place place = places.of(number);
        directives += fill(".location {0} \"{1}\" {2} {3}\n", number, place.file, place.line,
                           place.inlinedAt);
        for (const char* key : {"line: ", "scopeLine: "})
            replaceFirst(node, fill("{0}{1}", key, numberAfter(node, key)),
                         fill("{0}{1}", key, number));
    }
    return directives;
}

}  // namespace primer::emulator::ir
