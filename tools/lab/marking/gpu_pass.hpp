// Runs the cases that passed on the emulator again on a GPU, and under compute-sanitizer.
#pragma once

#include <string>
#include <vector>

#include "lab/marking/exam.hpp"

namespace primer::lab {

class GpuPass {
public:
    // Throws, with the reason, unless a kernel runs on the GPU.
    GpuPass(const Lab& lab, const Sandbox& sandbox, const Gpu& gpu);

    const std::string& gpuName() const { return gpuName_; }
    bool usesSanitizer() const { return usesSanitizer_; }

    // It can only take marks away.
    void mark(const Exam& exam, const Answer& answer, unsigned threads, Marks& marks) const;

private:
    Harness harness_;
    std::string gpuName_;
    bool usesSanitizer_ = false;
};

}  // namespace primer::lab
