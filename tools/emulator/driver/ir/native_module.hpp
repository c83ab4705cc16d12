// The native code that gdb sees in place of a file's device code, as IR. It has the device code's
// debug information. See debugger/gpu_thread.hpp for how it runs.
#pragma once

#include <cstdint>

#include "debugger/gpu_thread.hpp"
#include "driver/ir/module.hpp"

namespace primer::emulator::ir {

// What the stand-in for one device function needs to know. Strings such as "!12" name nodes.
struct StandIn {
    // Consecutive instructions of one line and one scope.
    struct Line {
        unsigned location;
        std::set<size_t> successors{};
    };

    // The command that sends a waiting stand-in to lines[index].
    static uint64_t commandFor(size_t index) { return kStopInStandIn + 1 + index; }

    std::string description;
    std::vector<Words> locals{};  // the four operands of each #dbg_declare
    std::vector<Line> lines{};
};

class NativeModule {
public:
    explicit NativeModule(const Module& device);

    // The number by which device code names a function or a variable to the debugger.
    uint64_t newSymbol() { return ++lastSymbol_; }

    void addFunction(uint64_t symbol, const StandIn& standIn);
    void addVariable(uint64_t symbol, const std::string& description);

    // Returns a new description of a variable.
    std::string describe(const std::string& name, const std::string& type);

    std::string finish();

private:
    std::string addNode(const std::string& node);
    void addPointer(const std::string& name, const std::string& description,
                    const std::string& value);
    void addBuiltInVariables();
    void registerSymbol(uint64_t symbol);

    std::map<unsigned, std::string> nodes_;
    unsigned unit_ = 0;
    uint64_t lastSymbol_;  // it starts at a hash, so that no other file has the same numbers
    Words variables_;
    Words pointers_;
    std::string registrations_;
    std::string code_;
};

}  // namespace primer::emulator::ir
