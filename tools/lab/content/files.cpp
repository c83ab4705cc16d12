#include "lab/content/files.hpp"

#include <algorithm>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "app/text.hpp"
#include "lab/content/lab.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {

std::vector<fs::path> listFolder(const fs::path& folder) {
    std::error_code error;
    std::vector<fs::path> entries(fs::directory_iterator(folder, error), {});
    if (error)
        throw app::UsageError("cannot read the folder " + folder.string() + ": " + error.message());
    std::sort(entries.begin(), entries.end());
    return entries;
}

bool hasCudaExtension(const fs::path& file) {
    return app::lowerCase(file.extension()) == ".cu";
}

std::string asText(const std::string& bytes, const std::string& fileName) {
    if (bytes.find('\0') != std::string::npos) {
        throw app::UsageError(fileName +
                              " is not plain text in UTF-8. If it was saved as UTF-16 (Notepad's "
                              "\"Unicode\") or by a word processor, save it again as UTF-8 text.");
    }
    return bytes.substr(app::startsWith(bytes, kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::string readText(const fs::path& file) {
    return asText(app::readFile(file, kMaxTextBytes), file.filename());
}

void addFiles(FileSet& files, const fs::path& from, const fs::path& as) {
    if (!fs::is_directory(from)) {
        files[as] = app::readFile(from, 16 << 20);
        return;
    }
    for (const fs::path& entry : listFolder(from)) addFiles(files, entry, as / entry.filename());
}

void writeNewFiles(const FileSet& files, const fs::path& folder) {
    if (fs::exists(folder) && !fs::is_directory(folder))
        throw app::UsageError(folder.string() + " is a file, not a folder");
    std::vector<std::string> inTheWay;
    for (const auto& [name, content] : files) {
        const fs::path path = folder / name;
        const bool isSame = fs::is_regular_file(path) && fs::file_size(path) == content.size() &&
                            app::readFile(path, content.size()) == content;
        if (fs::exists(fs::symlink_status(path)) && !isSame) inTheWay.push_back(name);
    }
    if (!inTheWay.empty()) {
        throw app::UsageError(folder.string() + " already has its own " +
                              app::join(inTheWay, ", ") +
                              ". Nothing was changed: choose another folder.");
    }
    for (const auto& [name, content] : files) {
        if (fs::exists(folder / name)) continue;
        fs::create_directories((folder / name).parent_path());
        app::writeFile(folder / name, content);
    }
}

}  // namespace primer::lab
