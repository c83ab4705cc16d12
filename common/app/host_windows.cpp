#include <io.h>
#include <windows.h>

#include <array>
#include <cstdio>

#include "app/host.hpp"
#include "app/text.hpp"

namespace primer::app {
namespace {

std::string registryText(const char* key, const char* name) {
    std::array<char, 256> text{};
    auto size = static_cast<DWORD>(text.size());
    const LSTATUS status =
        RegGetValueA(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, nullptr, text.data(), &size);
    return status == ERROR_SUCCESS ? trimmed(text.data()) : "unknown";
}

MEMORYSTATUSEX memoryStatus() {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof(status);
    GlobalMemoryStatusEx(&status);
    return status;
}

}  // namespace

Host describeHost() {
    return {
        registryText(R"(SYSTEM\CurrentControlSet\Control\ComputerName\ComputerName)",
                     "ComputerName"),
        "Windows, build " +
            registryText(R"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)", "CurrentBuild"),
        registryText(R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", "ProcessorNameString"),
        memoryStatus().ullTotalPhys};
}

uint64_t availableHostBytes() {
    return memoryStatus().ullAvailPhys;
}

bool stderrIsTerminal() {
    return _isatty(_fileno(stderr)) != 0;
}

}  // namespace primer::app
