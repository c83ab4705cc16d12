#include "runtime/messages.hpp"

#include <execinfo.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <sstream>

#include "runtime/device_library.hpp"
#include "runtime/observer.hpp"
#include "scheduler/scheduler.hpp"
#include "support/process.hpp"

namespace primer::emulator {
namespace {

uintptr_t loadAddress() {
    uintptr_t address = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* program, size_t, void* result) {
            *static_cast<uintptr_t*>(result) = program->dlpi_addr;
            return 1;  // the program itself comes first
        },
        &address);
    return address;
}

bool isProgramsOwn(const std::string& file) {
    return file[0] != '?' && file.rfind("/usr/include/", 0) != 0 &&
           file.find("/include/c++/") == std::string::npos &&
           file.find("/cuda-primer/emulator/") == std::string::npos;
}

std::string relativeToHere(const std::string& file) {
    std::error_code ignored;
    const std::string here = std::filesystem::current_path(ignored).string() + "/";
    return file.rfind(here, 0) == 0 ? file.substr(here.size()) : file;
}

std::string firstKnown(const std::vector<SourceLine>& lines) {
    for (const SourceLine& line : lines) {
        if (!line.file.empty()) return line.file + ":" + std::to_string(line.line);
    }
    return "(line unknown: is binutils' addr2line installed?)";
}

std::string coordinates(unsigned long long number, dim3 shape) {
    return "(" + std::to_string(number % shape.x) + "," +
           std::to_string(number / shape.x % shape.y) + "," +
           std::to_string(number / shape.x / shape.y) + ")";
}

}  // namespace

std::vector<SourceLine> sourceLines(const std::vector<const void*>& sites) {
    const Unwatched unwatched;
    support::Command command{{"addr2line", "--addresses", "--inlines", "-e",
                              std::filesystem::read_symlink("/proc/self/exe")}};
    for (const void* site : sites) {
        std::ostringstream address;
        address << std::hex
                << reinterpret_cast<uintptr_t>(site) - 1 - loadAddress();  // inside the call
        command.arguments.push_back(address.str());
    }

    std::vector<SourceLine> lines;
    std::istringstream output(support::run(command).out);
    for (std::string text; std::getline(output, text);) {
        const size_t colon = text.rfind(':');
        if (colon == std::string::npos) {
            lines.emplace_back();  // an address starts each answer
        } else if (!lines.empty() && lines.back().file.empty() && isProgramsOwn(text) &&
                   std::atoi(text.c_str() + colon + 1) > 0) {
            lines.back() = {relativeToHere(text.substr(0, colon)),
                            std::atoi(text.c_str() + colon + 1)};
        }
    }
    lines.resize(sites.size());
    return lines;
}

std::string lineOf(const void* site) {
    return firstKnown(sourceLines({site}));
}

std::string currentLine(const void* site) {
    std::array<void*, 32> callers{};
    std::vector<const void*> sites{site};
    sites.insert(sites.end(), callers.begin(),
                 callers.begin() + backtrace(callers.data(), callers.size()));
    return firstKnown(sourceLines(sites));
}

std::string describeThread(unsigned long long block, unsigned thread) {
    return "block " + coordinates(block, gridDim) + ", thread " + coordinates(thread, blockDim);
}

void reportFault(const std::string& line, const std::string& title,
                 const std::vector<std::string>& details, const std::string& cure) {
    const Unwatched unwatched;
    std::string text = line + ": error: " + title + "\n";
    if (running.kernel != nullptr) {
        text += "  in kernel " + std::string(running.kernel->name) + ", " +
                describeThread(running.block, running.thread) + ", launched at " +
                lineOf(running.launch->site) + "\n";
    }
    for (const std::string& detail : details) text += "  " + detail + "\n";
    stop(text + "  Usual cure: " + cure + "\n");
}

void stop(const std::string& message) {
    const Unwatched unwatched;
    std::cout.flush();
    flushDeviceOutput();
    std::fflush(nullptr);
    std::fputs(message.c_str(), stderr);
    _exit(1);
}

}  // namespace primer::emulator
