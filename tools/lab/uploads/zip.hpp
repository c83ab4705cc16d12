// Reads and writes zips in memory, through libarchive. In a build without that library, every
// function throws std::runtime_error.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>

#include "lab/content/files.hpp"

namespace primer::lab {

struct ZipEntry {
    std::string name;  // as the zip has it, so it may point anywhere
    bool isFolder;
    bool isPlainFile;  // a link is neither
    uint64_t size;
    int64_t modified;  // in seconds since 1970

    // Gives at most `size` bytes. It works once, and only during the visit.
    std::function<std::string()> read;
};

using ZipVisitor = std::function<void(const ZipEntry&)>;

// A file, or the bytes of a zip that lies in another.
using ZipSource = std::variant<fs::path, std::string_view>;

// Throws UsageError if the zip is damaged or encrypted. The caller adds the zip's name.
void visitZip(const ZipSource& source, const ZipVisitor& visit);

// Scripts are marked as programs.
std::string zipOf(const FileSet& files);

}  // namespace primer::lab
