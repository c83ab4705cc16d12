#include "driver/included_files.hpp"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "support/installation.hpp"

namespace primer::emulator {
namespace {

// Such as `# 12 "vector" 1 3`.
struct LineMarker {
    int line = 0;
    std::string file;
    bool enters = false;
    bool returns = false;
    bool isSystem = false;
};

LineMarker readLineMarker(std::string_view text) {
    LineMarker marker;
    std::istringstream words{std::string(text)};
    words >> marker.line >> std::quoted(marker.file);
    for (int flag = 0; words >> flag;) {
        marker.enters = marker.enters || flag == 1;
        marker.returns = marker.returns || flag == 2;
        marker.isSystem = marker.isSystem || flag == 3;
    }
    return marker;
}

}  // namespace

std::string LibraryInclude::nameAsWritten() const {
    std::ifstream lines(file);
    std::string text;
    for (int number = 0; number < line; ++number) std::getline(lines, text);
    const size_t open = text.find_first_of("<\"");
    if (open == std::string::npos) return header;
    return text.substr(open + 1, text.find_first_of(">\"", open + 1) - open - 1);
}

IncludedFiles readIncludedFiles(std::string_view preprocessed, const Words& ownSystemFolders) {
    const std::string emulatorHeaders = support::emulatorFolder() / "include";
    const auto entersOwnFile = [&](const LineMarker& marker, bool isFromOwnFile) {
        const auto holds = [&](const std::string& folder) {
            return marker.file.rfind(folder, 0) == 0;
        };
        // Eigen has other classes on each side, for the same results.
        const bool isEigen = ("/" + marker.file).find("/Eigen/") != std::string::npos;
        if (holds(emulatorHeaders) || marker.file[0] == '<' || isEigen) return false;
        return !marker.isSystem || (isFromOwnFile && std::any_of(ownSystemFolders.begin(),
                                                                 ownSystemFolders.end(), holds));
    };

    struct OpenFile {
        std::string name;
        bool isOwn;
    };
    IncludedFiles files;
    std::vector<OpenFile> open{{"", true}};  // the source file, and the headers within it
    for (size_t at = 0; (at = preprocessed.find("\n# ", at)) != std::string_view::npos;) {
        at += 3;
        const LineMarker marker =
            readLineMarker(preprocessed.substr(at, preprocessed.find('\n', at) - at));
        if (marker.enters) {
            open.push_back({marker.file, entersOwnFile(marker, open.back().isOwn)});
        } else if (marker.returns && open.size() > 1) {
            const OpenFile left = open.back();
            open.pop_back();
            if (open.back().isOwn && !left.isOwn && marker.file[0] != '<' && left.name[0] != '<')
                files.libraries.push_back({marker.file, marker.line - 1, left.name});
        }
        if (open.back().isOwn && marker.file[0] != '<') files.own.insert(marker.file);
    }
    return files;
}

}  // namespace primer::emulator
