// A lab's generate.cpp and check.cpp, built and run as programs of their own, so that neither a
// student's code nor a crash in them can reach the other.
#pragma once

#include <string>
#include <vector>

#include "lab/content/lab.hpp"
#include "lab/files/lab.hpp"
#include "lab/running/sandbox.hpp"

namespace primer::lab {

// Every function throws UsageError, naming the file, if it does not build or does not end well.
class AuthorsProgram {
public:
    AuthorsProgram(const Sandbox& sandbox, const Lab& lab, const std::string& name);

    // Returns its output. Several threads may call this at once.
    author::Arguments run(const std::vector<author::Arguments>& inputs,
                          const std::string& lastWord = "") const;

private:
    void requireSuccess(const Ending& ending, const std::string& otherwise) const;

    const Sandbox& sandbox_;
    fs::path file_;
    SizeLimits limits_;
    WorkFolder folder_;
};

}  // namespace primer::lab
