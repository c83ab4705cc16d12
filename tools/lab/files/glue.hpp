// What lab writes for each lab, from its list of arguments, and how the harness tells of a failure.
#pragma once

namespace harness {

enum class Memory { Host, Device, Pinned };

struct Parameter {
    Memory memory;
    bool isResult;
};

extern const Parameter kParameters[];
extern const unsigned long long kKey;  // for cipher.hpp

// `all` has the address of each array or plain value. False if the answer lacks the function.
bool callLab(int stage, void* const* all);

constexpr const char* kRequestVariable = "PRIMER_LAB_REQUEST";

// Exit codes.
constexpr int kFunctionMissing = 84;
constexpr int kCudaFailed = 85;

}  // namespace harness
