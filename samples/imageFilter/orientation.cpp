#include "orientation.hpp"

#ifdef PRIMER_HAS_LIBEXIF
#include <libexif/exif-data.h>
#endif

#include <memory>
#include <string>
#include <utility>

namespace image_filter {
namespace {

constexpr int kUpright = 1;
constexpr std::string_view kExifMark{"Exif\0\0", 6};

// A PNG is a list of chunks. Each has 4 bytes of length, 4 of name, its data, and 4 of checksum.
std::string exifOfPng(std::string_view png) {
    for (size_t at = 8; at + 12 <= png.size();) {
        size_t length = 0;
        for (const char byte : png.substr(at, 4)) length = length << 8 | static_cast<uint8_t>(byte);
        if (png.substr(at + 4, 4) == "eXIf")
            return std::string(kExifMark).append(png.substr(at + 8, length));
        at += length + 12;
    }
    return "";
}

#ifdef PRIMER_HAS_LIBEXIF

// libexif takes a whole JPEG, or the EXIF data alone.
std::optional<int> readOrientationTag(std::string_view bytes) {
    const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(bytes.data()),
                                static_cast<unsigned>(bytes.size())),
        exif_data_unref);
    if (!exif) return kUpright;
    // The first directory describes the picture. The second describes its thumbnail.
    const ExifEntry* tag = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (tag == nullptr || tag->format != EXIF_FORMAT_SHORT || tag->size < 2) return kUpright;
    const int orientation = exif_get_short(tag->data, exif_data_get_byte_order(exif.get()));
    return orientation >= 1 && orientation <= 8 ? orientation : kUpright;
}

#else

std::optional<int> readOrientationTag(std::string_view bytes) {
    if (bytes.find(kExifMark) == std::string_view::npos) return kUpright;
    return std::nullopt;
}

#endif

// What to do to the stored pixels, in this order.
struct Turn {
    bool mirrorsColumns;
    bool mirrorsRows;
    bool transposes;
};

constexpr Turn kTurns[] = {{false, false, false}, {true, false, false}, {true, true, false},
                           {false, true, false},  {false, false, true}, {false, true, true},
                           {true, true, true},    {true, false, true}};

Pixels turned(const Pixels& stored, size_t width, size_t height, Turn turn) {
    Pixels upright(stored.size());
    for (size_t i = 0; i < stored.size(); ++i) {
        const size_t x = turn.mirrorsColumns ? width - 1 - i % width : i % width;
        const size_t y = turn.mirrorsRows ? height - 1 - i / width : i / width;
        upright[turn.transposes ? x * height + y : y * width + x] = stored[i];
    }
    return upright;
}

}  // namespace

std::optional<int> orientationOf(std::string_view content) {
    if (content.substr(0, 2) == "\xff\xd8") return readOrientationTag(content);
    if (content.substr(0, 4) == "\x89PNG") return readOrientationTag(exifOfPng(content));
    return kUpright;
}

void turnUpright(Image& image, int orientation) {
    if (orientation == kUpright) return;
    const Turn turn = kTurns[orientation - 1];
    for (Pixels& colour : image.colours) colour = turned(colour, image.width, image.height, turn);
    image.alpha = turned(image.alpha, image.width, image.height, turn);
    if (turn.transposes) std::swap(image.width, image.height);
}

}  // namespace image_filter
