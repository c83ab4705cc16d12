// Runs the cases that passed on the emulator again on a GPU, and under compute-sanitizer.
#pragma once

#include "lab/marking/exam.hpp"

namespace primer::lab {

class GpuPass {
public:
    // Throws, with the reason, unless a kernel runs on the GPU.
    GpuPass(const Lab& lab, const Sandbox& sandbox, const Gpu& gpu);

    const Gpu& gpu() const { return gpu_; }
    bool usesSanitizer() const { return usesSanitizer_; }

    // It can only take marks away.
    void mark(const Exam& exam, const Answer& answer, unsigned threads, Marks& marks) const;

private:
    Harness harness_;
    Gpu gpu_;
    bool usesSanitizer_ = false;
};

}  // namespace primer::lab
