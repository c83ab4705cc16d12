// A progress bar on stderr, drawn only on a terminal and erased at the end.
#pragma once

#include <cstddef>
#include <string>

namespace primer::app {

class Progress {
public:
    Progress(std::string label, size_t total);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void advance();

private:
    void draw();

    std::string label_;
    size_t total_;
    size_t done_ = 0;
    bool visible_;
    int drawnWidth_ = 0;
};

}  // namespace primer::app
