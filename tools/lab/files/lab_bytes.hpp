// Carries arguments between lab and the program that it builds from generate.cpp or check.cpp.
// Each is a line with its name, a line with its length, and that many doubles as they lie in
// memory.
#pragma once

#include <cerrno>
#include <fstream>
#include <system_error>

#include "lab.hpp"

namespace primer::author {

inline void save(const Arguments& arguments, const std::string& path) {
    std::ofstream file(path, std::ios::binary);
    for (const auto& [name, elements] : arguments.all()) {
        file << name << '\n' << elements.size() << '\n';
        file.write(reinterpret_cast<const char*>(elements.data()),
                   elements.size() * sizeof(double));
    }
    if (!file.flush())
        throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}

inline Arguments load(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    Arguments arguments;
    for (std::string name, length; std::getline(file, name) && std::getline(file, length);) {
        Array elements(std::stoull(length));
        file.read(reinterpret_cast<char*>(elements.data()), elements.size() * sizeof(double));
        arguments.set(name, std::move(elements));
    }
    if (!file.eof()) throw std::system_error(errno, std::generic_category(), "cannot read " + path);
    return arguments;
}

}  // namespace primer::author
