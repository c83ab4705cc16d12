#include "app/output.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "app/errors.hpp"

namespace primer::app {
namespace fs = std::filesystem;
namespace {

std::error_code lastError() {
    return {errno, std::generic_category()};
}

// A device or a pipe is added to, never replaced. So is a file that the shell made our stdout.
bool isStream(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored) || path == "/dev/stdout" || path == "/dev/stderr" ||
           path.parent_path() == "/dev/fd";
}

// Unlike fs::canonical, this also follows a link to a file that is not there yet.
fs::path behindLinks(fs::path path) {
    constexpr int kMostLinks = 40;
    std::error_code ignored;
    for (int i = 0; i < kMostLinks && fs::is_symlink(path, ignored); ++i)
        path = path.parent_path() / fs::read_symlink(path);
    return path;
}

bool areSameFile(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    const auto fullName = [&](const fs::path& path) {
        return fs::weakly_canonical(fs::absolute(behindLinks(path)), ignored);
    };
    return fs::equivalent(a, b, ignored) || (!fullName(a).empty() && fullName(a) == fullName(b));
}

// In the same folder, because a rename is atomic only within one file system.
fs::path draftBeside(const fs::path& file) {
    return file.parent_path() / (".draft-" + std::to_string(std::random_device{}()));
}

std::error_code writeTo(const fs::path& file, std::ios::openmode mode, std::string_view content) {
    std::ofstream stream(file, mode | std::ios::binary);
    if (!stream) return lastError();
    stream.write(content.data(), static_cast<std::streamsize>(content.size()));
    stream.close();
    return stream ? std::error_code() : lastError();
}

// A rename would replace a read-only file, and root could even open it.
std::error_code whyUnchangeable(const fs::path& file) {
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (status.type() == fs::file_type::not_found) return {};
    if (error) return error;
    if ((status.permissions() & static_cast<fs::perms>(0222)) == fs::perms::none)
        return std::make_error_code(std::errc::permission_denied);
    return writeTo(file, std::ios::app, "");
}

// A sandbox may let a program write a file, but create none beside it.
bool mustWriteInPlace(const fs::path& file, std::error_code draftError) {
    return (draftError == std::errc::permission_denied ||
            draftError == std::errc::read_only_file_system) &&
           fs::exists(file);
}

// The file grows first, so that a full disk is met before any old byte has changed.
std::error_code writeInPlace(const fs::path& file, std::string_view content) {
    const size_t oldSize = fs::file_size(file);
    const size_t overlap = std::min(oldSize, content.size());
    std::error_code error = writeTo(file, std::ios::app, content.substr(overlap));
    if (!error) error = writeTo(file, std::ios::in, content.substr(0, overlap));
    fs::resize_file(file, error ? oldSize : content.size());
    return error;
}

std::error_code replaceWhole(const fs::path& file, std::string_view content) {
    std::error_code error = whyUnchangeable(file);
    if (error) return error;
    const fs::path draft = draftBeside(file);
    std::ofstream stream(draft, std::ios::binary);
    if (!stream) {
        error = lastError();
        return mustWriteInPlace(file, error) ? writeInPlace(file, content) : error;
    }
    // The mode comes before the content, which may be private. A USB stick may have no modes.
    std::error_code ignored;
    if (fs::exists(file)) fs::permissions(draft, fs::status(file).permissions(), ignored);
    stream.write(content.data(), static_cast<std::streamsize>(content.size()));
    stream.close();
    if (!stream) error = lastError();
    if (!error) fs::rename(draft, file, error);
    if (error) fs::remove(draft, ignored);
    return error;
}

std::string firstBytesOf(const fs::path& path) {
    std::string bytes(4096, '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    bytes.resize(file.gcount());
    return bytes;
}

UsageError cannotWrite(const fs::path& path, const std::string& why) {
    return UsageError{"cannot write " + path.string() + ": " + why};
}

void requireWritable(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored) || !path.has_filename())
        throw cannotWrite(path, "it is a folder");
    if (isStream(path)) return;
    const fs::path file = behindLinks(path);
    if (const std::error_code error = whyUnchangeable(file))
        throw cannotWrite(path, fs::exists(file, ignored) ? "it is read-only" : error.message());
    const fs::path draft = draftBeside(file);
    const std::error_code error = writeTo(draft, std::ios::out, "");
    fs::remove(draft, ignored);
    if (error && !mustWriteInPlace(file, error)) throw cannotWrite(path, error.message());
}

}  // namespace

FileKind kindBySignature(const std::string& name, const std::vector<std::string>& signatures,
                         const std::string& marker) {
    return {name, [=](const fs::path&, std::string_view bytes) {
                const auto begins = [&](const std::string& signature) {
                    return bytes.substr(0, signature.size()) == signature;
                };
                return std::any_of(signatures.begin(), signatures.end(), begins) &&
                       bytes.find(marker) != std::string_view::npos;
            }};
}

FileKind csvKind() {
    return {"a .csv file", [](const fs::path& file, std::string_view) {
                return file.extension() == ".csv" || file.extension() == ".CSV";
            }};
}

FileKind plotKind() {
    return kindBySignature("an earlier plot", {"<svg xmlns='http://www.w3.org/2000/svg' viewBox="});
}

FileKind profilePageKind() {
    return kindBySignature("an earlier page of the profiler", {"<!DOCTYPE html>"},
                           "<title>Profile</title>");
}

void requireSafeOutput(const fs::path& path, const FileKind& kind,
                       const std::vector<fs::path>& inputs) {
    for (const fs::path& input : inputs) {
        if (!input.empty() && areSameFile(path, input)) {
            throw cannotWrite(path, "that would overwrite the input " + input.string() +
                                        ". Choose another name.");
        }
    }
    requireWritable(path);
    if (isStream(path) || !fs::exists(path) || fs::file_size(path) == 0) return;
    if (!kind.matches(behindLinks(path), firstBytesOf(path))) {
        throw cannotWrite(path, "that would overwrite a file that is not " + kind.name +
                                    ". Choose another name.");
    }
}

void writeFile(const fs::path& path, std::string_view content) {
    const std::error_code error = isStream(path) ? writeTo(path, std::ios::app, content)
                                                 : replaceWhole(behindLinks(path), content);
    if (error) throw std::system_error(error, "cannot write " + path.string());
}

}  // namespace primer::app
