#include "driver/ir/places.hpp"

#include <algorithm>
#include <cstdlib>

#include "support/installation.hpp"

namespace primer::emulator {

bool isLibraryFile(const std::string& file) {
    static const std::string kEmulator = support::emulatorFolder();
    return startsWith(file, kEmulator) || startsWith(file, "/usr/include/") ||
           contains(file, "/lib/clang/") || contains(file, "/include/c++/");
}

namespace ir {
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
        const bool isFunction = startsWith(node, "distinct !DISubprogram(");
        if (!isFunction && !contains(node, "!DILocation(")) continue;
        const Place place = places.of(number);
        const std::string name = std::to_string(number);
        directives += app::format(".location %u \"%s\" %u %u\n", number, place.file.c_str(),
                                  place.line, place.inlinedAt);
        replaceFirst(node, "line: " + std::to_string(place.line), "line: " + name);
        if (isFunction) {
            replaceFirst(node, "scopeLine: " + std::to_string(numberAfter(node, "scopeLine: ")),
                         "scopeLine: " + name);
        }
    }
    return directives;
}

}  // namespace ir
}  // namespace primer::emulator
