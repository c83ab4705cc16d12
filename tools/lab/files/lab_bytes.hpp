// Carries arguments between lab and the program that it builds from generate.cpp or check.cpp.
// Each is its name, a zero byte, a 64-bit count and that many doubles.
#pragma once

#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>

#include "lab.hpp"

namespace primer::author {

inline std::string toBytes(const Arguments& arguments) {
    size_t length = 0;
    for (const auto& [name, elements] : arguments.all())
        length += name.size() + 1 + sizeof(uint64_t) + elements.size() * sizeof(double);
    std::string bytes;
    bytes.reserve(length);
    for (const auto& [name, elements] : arguments.all()) {
        const uint64_t count = elements.size();
        bytes.append(name).push_back('\0');
        bytes.append(reinterpret_cast<const char*>(&count), sizeof(count));
        bytes.append(reinterpret_cast<const char*>(elements.data()), count * sizeof(double));
    }
    return bytes;
}

inline Arguments fromBytes(const std::string& bytes) {
    Arguments arguments;
    for (size_t at = 0; at < bytes.size();) {
        const std::string name(&bytes[at]);
        uint64_t count = 0;
        at += name.size() + 1 + sizeof(count);
        if (at <= bytes.size()) std::memcpy(&count, &bytes[at - sizeof(count)], sizeof(count));
        if (at > bytes.size() || count > (bytes.size() - at) / sizeof(double))
            throw std::runtime_error("the file of arguments is cut short");
        Array elements(count);
        at += bytes.copy(reinterpret_cast<char*>(elements.data()), count * sizeof(double), at);
        arguments.set(name, std::move(elements));
    }
    return arguments;
}

}  // namespace primer::author
