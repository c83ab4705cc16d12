#include "lab/gradebook/encoding.hpp"

#include <iconv.h>

#include <cstdint>

#include "app/errors.hpp"

namespace primer::lab {

std::string converted(std::string bytes, const std::string& from, const std::string& to) {
    const iconv_t converter = iconv_open(to.c_str(), from.c_str());
    if (reinterpret_cast<intptr_t>(converter) == -1)
        throw app::UsageError("--encoding takes a name such as UTF-16 or WINDOWS-1252, not '" +
                              from + "'");
    // No character takes more than four bytes, and a byte-order mark may come first.
    std::string result(4 * (bytes.size() + 1), '\0');
    char* in = bytes.data();
    char* out = result.data();
    size_t inLeft = bytes.size();
    size_t outLeft = result.size();
    iconv(converter, &in, &inLeft, &out, &outLeft);
    iconv_close(converter);
    if (inLeft > 0) throw app::UsageError("the gradebook is not text in " + from);
    result.resize(result.size() - outLeft);
    return result;
}

}  // namespace primer::lab
