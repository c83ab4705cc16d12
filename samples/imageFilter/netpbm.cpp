#include "netpbm.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include "app/errors.hpp"

namespace image_filter {
namespace {

using primer::app::UsageError;

constexpr std::string_view kSpaces = " \t\r\n\v\f";
constexpr uint64_t kMaxBrightest = 65535;

void skipComment(std::string_view& rest) {
    rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
}

// Takes the next number, and the spaces and comments before it.
uint64_t takeNumber(std::string_view& rest) {
    while (true) {
        rest.remove_prefix(std::min(rest.find_first_not_of(kSpaces), rest.size()));
        if (rest.empty()) throw UsageError("it is cut off");
        if (rest.front() != '#') break;
        skipComment(rest);
    }
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error != std::errc()) throw UsageError("it is damaged: a number is missing or too large");
    rest.remove_prefix(end - rest.data());
    return number;
}

// One character ends the header. A file that was written in text mode on Windows has two. That mode
// also changes every sample of 10, so such a file is safe to read only if its length is right.
void skipToBinarySamples(std::string_view& rest, uint64_t bytes) {
    if (rest.substr(0, 1) == "#") skipComment(rest);
    const bool hasCrlf = rest.substr(0, 2) == "\r\n" && rest.size() >= bytes + 2;
    if (hasCrlf && rest.size() > bytes + 2)
        throw UsageError("its header ends in CRLF, and it is too long: write it in binary mode");
    if (rest.size() <= bytes) throw UsageError("it is cut off");
    rest.remove_prefix(hasCrlf ? 2 : 1);
}

uint64_t takeBigEndian(std::string_view& rest, size_t bytes) {
    uint64_t number = 0;
    for (size_t i = 0; i < bytes; ++i) number = number << 8 | static_cast<uint8_t>(rest[i]);
    rest.remove_prefix(bytes);
    return number;
}

}  // namespace

bool isNetpbm(std::string_view content) {
    const std::string_view magic = content.substr(0, 2);
    return magic == "P2" || magic == "P3" || magic == "P5" || magic == "P6";
}

Image decodeNetpbm(std::string_view content) {
    const bool isText = content[1] == '2' || content[1] == '3';
    const size_t channels = content[1] == '3' || content[1] == '6' ? 3 : 1;
    std::string_view rest = content.substr(2);
    const uint64_t width = takeNumber(rest);
    const uint64_t height = takeNumber(rest);
    const uint64_t brightest = takeNumber(rest);
    if (width == 0 || height == 0) throw UsageError("it has no pixels");
    requireAllowedSize(width, height);
    if (brightest == 0 || brightest > kMaxBrightest) {
        throw UsageError("its largest value is " + std::to_string(brightest) +
                         ", and must be from 1 to 65535");
    }
    const size_t pixels = width * height;
    const size_t sampleBytes = brightest > 255 ? 2 : 1;
    if (rest.size() < pixels * channels) throw UsageError("it is cut off");
    if (!isText) skipToBinarySamples(rest, pixels * channels * sampleBytes);

    Image image{static_cast<int>(width), static_cast<int>(height),
                std::vector<Pixels>(channels, Pixels(pixels))};
    for (size_t i = 0; i < pixels; ++i) {
        for (Pixels& colour : image.colours) {
            const uint64_t sample = isText ? takeNumber(rest) : takeBigEndian(rest, sampleBytes);
            if (sample > brightest)
                throw UsageError("it is damaged: a sample is above the header's largest value");
            colour[i] = static_cast<uint8_t>((255 * sample + brightest / 2) / brightest);
        }
    }
    return image;
}

}  // namespace image_filter
