#include "app/progress.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "app/host.hpp"

namespace primer::app {

Progress::Progress(std::string label, size_t total)
    : label_(std::move(label)), total_(total), visible_(total > 1 && stderrIsTerminal()) {
    draw();
}

Progress::~Progress() {
    if (visible_) std::fprintf(stderr, "\r%*s\r", drawnWidth_, "");
}

void Progress::advance() {
    done_ = std::min(done_ + 1, total_);
    draw();
}

void Progress::draw() {
    if (!visible_) return;
    constexpr int kBarWidth = 30;
    const std::string bar(done_ * kBarWidth / total_, '#');
    drawnWidth_ = std::fprintf(stderr, "\r%s [%-*s] %zu/%zu", label_.c_str(), kBarWidth,
                               bar.c_str(), done_, total_);
}

}  // namespace primer::app
