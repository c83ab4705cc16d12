// The main function of the program that lab builds from generate.cpp or check.cpp.
#pragma once

#include <cstdio>

#include "lab_bytes.hpp"

int main(int /*count*/, char** words) try {
    using primer::author::load;
#if PRIMER_IS_GENERATOR
    // Usage: program OUTPUT VALUES SEED
    primer::author::Arguments output = load(words[2]);
    primer::author::Random random(std::stoull(words[3]));
    generate(output, random);
#else
    // Usage: program OUTPUT GIVEN GOT EXPECTED. The output is an array of the complaint's letters.
    const std::string complaint = check(load(words[2]), load(words[3]), load(words[4]));
    primer::author::Arguments output;
    output.set("complaint", primer::author::Array(complaint.begin(), complaint.end()));
#endif
    primer::author::save(output, words[1]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
