// Writes a program's output files, so that a slip on the command line loses nobody's work.
// The emulator and cpu-nvcc compile this too, so it needs only the standard library.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace primer::app {

// Tells an earlier output, which may be replaced, from any other file.
struct FileKind {
    std::string name;  // completes "it is not ..."
    std::function<bool(const std::filesystem::path& file, std::string_view firstBytes)> matches;
};

// Files that begin with one of `signatures`, and have `marker` among their first bytes.
FileKind kindBySignature(const std::string& name, const std::vector<std::string>& signatures,
                         const std::string& marker = "");

FileKind csvKind();  // by its name, because CSV has no signature
FileKind plotKind();
FileKind profilePageKind();

// Finds a bad output path before the work is done, and throws UsageError. `path` must be writable,
// and be new, empty, a device or a file of this kind. It must not be one of `inputs` under any
// name. Those need not exist, and empty ones are ignored.
void requireSafeOutput(const std::filesystem::path& path, const FileKind& kind,
                       const std::vector<std::filesystem::path>& inputs = {});

// Replaces the file whole or not at all, and keeps its mode. It writes through a link, and refuses
// a read-only file. If the system fails it, it throws std::system_error with the cause's code.
void writeFile(const std::filesystem::path& path, std::string_view content);

}  // namespace primer::app
