#include "lab/uploads/zip.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <clocale>
#include <ctime>
#include <memory>

#include "app/errors.hpp"
#include "app/text.hpp"

namespace primer::lab {
namespace {

constexpr size_t kZipBlockBytes = 1 << 16;

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

// libarchive gives and takes names in the locale's encoding, and the default one has no accents.
void useUtf8Names() {
    static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    uselocale(kUtf8);
}

std::string errorOf(archive* zip) {
    const char* message = archive_error_string(zip);
    return message == nullptr ? "no reason is given" : app::trimmed(message);
}

[[noreturn]] void refuseAsDamaged(archive* zip) {
    throw app::UsageError("it is damaged, cut short or not a zip (" + errorOf(zip) + ")");
}

std::string contentOf(archive* zip, archive_entry* entry) {
    if (archive_entry_is_encrypted(entry) != 0) throw app::UsageError("it needs a password");
    std::string content;
    std::array<char, kZipBlockBytes> block{};
    while (const la_ssize_t count = archive_read_data(zip, block.data(), block.size())) {
        if (count < 0) refuseAsDamaged(zip);
        content.append(block.data(), count);
        if (static_cast<la_int64_t>(content.size()) > archive_entry_size(entry))
            throw app::UsageError("it is damaged (an entry is larger than it says)");
    }
    return content;
}

int openZip(archive* zip, const ZipSource& source) {
    if (const auto* bytes = std::get_if<std::string_view>(&source))
        return archive_read_open_memory(zip, bytes->data(), bytes->size());
    return archive_read_open_filename(zip, std::get<fs::path>(source).c_str(), kZipBlockBytes);
}

la_ssize_t appendToString(archive* /*zip*/, void* text, const void* bytes, size_t count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
    return static_cast<la_ssize_t>(count);
}

}  // namespace

void visitZip(const ZipSource& source, const ZipVisitor& visit) {
    useUtf8Names();
    const Archive zip(archive_read_new(), archive_read_free);
    // This reader uses the index at the zip's end, so it notices a download that was cut short.
    archive_read_support_format_zip_seekable(zip.get());
    if (openZip(zip.get(), source) != ARCHIVE_OK) refuseAsDamaged(zip.get());
    for (;;) {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(zip.get(), &entry);
        if (status == ARCHIVE_EOF) return;
        if (status < ARCHIVE_WARN || archive_entry_pathname(entry) == nullptr)
            refuseAsDamaged(zip.get());
        visit({archive_entry_pathname(entry), archive_entry_filetype(entry) == AE_IFDIR,
               archive_entry_filetype(entry) == AE_IFREG,
               static_cast<uint64_t>(archive_entry_size(entry)), archive_entry_mtime(entry),
               [&] { return contentOf(zip.get(), entry); }});
    }
}

std::string zipOf(const FileSet& files) {
    useUtf8Names();
    std::string bytes;
    const Archive zip(archive_write_new(), archive_write_free);
    const auto require = [&](la_ssize_t status) {
        if (status < ARCHIVE_WARN)
            throw std::runtime_error("cannot make the zip: " + errorOf(zip.get()));
    };
    require(archive_write_set_format_zip(zip.get()));
    require(archive_write_set_bytes_in_last_block(zip.get(), 1));
    require(archive_write_open(zip.get(), &bytes, nullptr, appendToString, nullptr));
    for (const auto& [name, content] : files) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(),
                               AE_IFREG | (app::startsWith(content, "#!") ? 0755 : 0644));
        archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
        require(archive_write_header(zip.get(), entry.get()));
        require(archive_write_data(zip.get(), content.data(), content.size()));
    }
    require(archive_write_close(zip.get()));
    return bytes;
}

}  // namespace primer::lab
