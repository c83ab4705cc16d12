#include "driver/instrumentation.hpp"

#include <filesystem>

namespace primer::emulator {
namespace {

// The one that this installation was built with, if this machine has it too.
std::string chooseObjcopy() {
    return std::filesystem::exists(PRIMER_BUILT_WITH_OBJCOPY) ? PRIMER_BUILT_WITH_OBJCOPY
                                                              : "objcopy";
}

}  // namespace

// ThreadSanitizer's instrumentation reports every load and store. Its runtime is not linked:
// the functions in hooks/ take the calls. Unoptimised code keeps each access on its own line.
Words instrumentationFlagsForClang() {
    return splitAtSpaces(
        "-O0 -fsanitize=thread -mllvm -tsan-instrument-read-before-write "
        "-mllvm -tsan-distinguish-volatile -mllvm -tsan-instrument-func-entry-exit=0");
}

Words instrumentationFlags(const HostCompiler& compiler) {
    if (compiler.isClang) return instrumentationFlagsForClang();
    return Words{"-O0", "-fsanitize=thread", "-Wno-attributes"} +
           (compiler.gccVersion >= 11
                ? Words{"--param=tsan-distinguish-volatile=1",
                        "--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan"}
                : Words{});
}

// hooks/library_calls.cpp has the versions that are watched, and says why each one is.
Words redirectLibraryCalls(const std::string& object) {
    Words command{chooseObjcopy()};
    for (const std::string name : {"memcpy",
                                   "memmove",
                                   "memset",
                                   "memcmp",
                                   "fread",
                                   "fwrite",
                                   "_ZNSo5writeEPKcl",
                                   "clock",
                                   "clock_gettime",
                                   "gettimeofday",
                                   "omp_get_wtime",
                                   "_ZNSt6chrono3_V212steady_clock3nowEv",
                                   "_ZNSt6chrono3_V212system_clock3nowEv",
                                   "pthread_create",
                                   "pthread_mutex_lock",
                                   "pthread_cond_signal",
                                   "pthread_cond_broadcast",
                                   "sem_post",
                                   "free",
                                   "_ZdlPvm",
                                   "_ZdaPv"}) {
        command.push_back("--redefine-sym=" + name + "=primer_watched_" + name);
    }
    return command + Words{object};
}

}  // namespace primer::emulator
