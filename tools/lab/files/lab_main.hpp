// The main function of the program that lab builds from generate.cpp or check.cpp.
#pragma once

#include <cstdio>

#include "lab_bytes.hpp"

namespace primer::author {

inline Arguments load(const char* path) {
    FILE* file = std::fopen(path, "rb");
    if (file == nullptr) throw std::runtime_error("cannot read the file of arguments");
    std::fseek(file, 0, SEEK_END);
    std::string bytes(std::ftell(file), '\0');
    std::fseek(file, 0, SEEK_SET);
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
    std::fclose(file);
    return fromBytes(bytes);
}

// Usage: program OUTPUT VALUES SEED
inline std::string runGenerate(char** words) {
    Arguments arguments = load(words[2]);
    Random random(std::stoull(words[3]));
    generate(arguments, random);
    return toBytes(arguments);
}

// Usage: program OUTPUT GIVEN GOT EXPECTED
inline std::string runCheck(char** words) {
    return check(load(words[2]), load(words[3]), load(words[4]));
}

inline int runAndSave(std::string (*run)(char**), char** words) {
    try {
        const std::string output = run(words);
        FILE* file = std::fopen(words[1], "wb");
        if (file == nullptr) throw std::runtime_error("cannot write its output");
        const bool isWhole = std::fwrite(output.data(), 1, output.size(), file) == output.size();
        if (std::fclose(file) != 0 || !isWhole) throw std::runtime_error("cannot write its output");
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

}  // namespace primer::author
