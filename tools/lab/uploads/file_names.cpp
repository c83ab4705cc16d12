// What a file's name says about it.
#include <regex>
#include <set>

#include "app/text.hpp"
#include "lab/uploads/file_tree.hpp"

namespace primer::lab {
namespace {

bool endsWithName(const std::string& stem, const std::string& labName) {
    return stem.size() >= labName.size() &&
           app::lowerCase(stem.substr(stem.size() - labName.size())) == app::lowerCase(labName);
}

}  // namespace

bool isClutter(const fs::path& file) {
    static const std::set<std::string> kClutter{"__macosx",           ".ds_store", "thumbs.db",
                                                "desktop.ini",        ".git",      ".lab",
                                                ".ipynb_checkpoints", ".vscode"};
    const std::string name = app::lowerCase(file.filename());
    return app::startsWith(name, "._") || kClutter.count(name) > 0;
}

bool hasZipExtension(const fs::path& file) {
    return app::lowerCase(file.extension()) == ".zip";
}

bool hasHeaderExtension(const fs::path& file) {
    static const std::set<std::string> kKinds{".cuh", ".h",   ".hh",  ".hpp",
                                              ".hxx", ".inc", ".inl", ".tpp"};
    return kKinds.count(app::lowerCase(file.extension())) > 0;
}

bool mayHoldCode(const fs::path& file) {
    static const std::set<std::string> kKinds{".c",  ".cc",  ".cpp", ".ipynb", ".zip",
                                              ".7z", ".rar", ".tar", ".gz",    ".tgz"};
    const fs::path name = app::lowerCase(file.filename());
    return app::contains(name.string(), ".cu") || hasHeaderExtension(name) ||
           kKinds.count(name.extension()) > 0;
}

Versioned versionOf(const std::string& stem, const std::string& labName) {
    static const std::regex kVersion(R"((.+?)(?:-(\d{1,3})| ?\((\d{1,3})\)))");
    std::smatch parts;
    // A lab's own name may end in a number.
    if (endsWithName(stem, labName) || !std::regex_match(stem, parts, kVersion)) return {stem};
    return {parts[1], std::stoul(parts[2].str() + parts[3].str())};
}

bool isNamedForLab(const fs::path& file, const std::string& labName) {
    return app::lowerCase(versionOf(file.stem(), labName).base) == app::lowerCase(labName);
}

std::string withoutLabName(const std::string& stem, const std::string& labName) {
    if (stem.size() < labName.size() + 2 || !endsWithName(stem, labName)) return stem;
    const size_t gap = stem.size() - labName.size() - 1;
    return app::contains("_- ", stem.substr(gap, 1)) ? stem.substr(0, gap) : stem;
}

}  // namespace primer::lab
