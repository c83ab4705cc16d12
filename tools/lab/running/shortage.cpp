// Tests the machine for what a failed job may have lacked.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <future>
#include <utility>

#include "app/text.hpp"
#include "lab/running/sandbox.hpp"

namespace primer::lab {
namespace {

// How many processes Linux has killed since it started, because memory ran out.
uint64_t outOfMemoryKills() {
    std::ifstream counters("/proc/vmstat");
    std::string name;
    for (uint64_t count = 0; counters >> name >> count;) {
        if (name == "oom_kill") return count;
    }
    return 0;
}

// Each of these three gives 0, or the system's error code. Only a real file meets a user's quota.
int tryDisk(const fs::path& folder, uint64_t bytes) {
    std::string name = folder / ".trial-XXXXXX";
    const int file = mkostemp(name.data(), O_CLOEXEC);
    if (file < 0) return errno;
    unlink(name.c_str());
    const int error = posix_fallocate(file, 0, static_cast<off_t>(bytes));
    close(file);
    return error;
}

int tryMemory(size_t bytes) {
    constexpr int kUntouched = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, kUntouched, -1, 0);
    return pages == MAP_FAILED ? errno : munmap(pages, bytes);
}

// Linux counts threads and processes together. Each thread here waits for the next.
int tryThreads(int count) {
    try {
        return count == 0 ? 0 : std::async(std::launch::async, tryThreads, count - 1).get();
    } catch (const std::system_error& error) {
        return error.code().value();
    }
}

}  // namespace

ShortageWatch::ShortageWatch(const Job& job, fs::path folder)
    : job_(job), folder_(std::move(folder)), killsBefore_(outOfMemoryKills()) {}

uint64_t ShortageWatch::bytesWritten() const {
    uint64_t total = 0;
    std::error_code gone;
    const auto add = [&](const fs::path& path) {
        const uintmax_t bytes = fs::file_size(path, gone);
        total += gone ? 0 : bytes;
    };
    for (const std::string& name : job_.writable) {
        add(folder_ / name);
        for (fs::recursive_directory_iterator file(folder_ / name, gone), end; file != end;
             file.increment(gone))
            add(file->path());
    }
    return total;
}

// What the job has written counts as room, so an answer gains nothing by filling the disk.
void ShortageWatch::look() {
    const auto lacks = [&](uint64_t written) {
        constexpr uint64_t kFewFiles = 16;
        struct statvfs disk{};
        return statvfs(folder_.c_str(), &disk) == 0 && disk.f_blocks > 0 &&
               (disk.f_bavail * disk.f_frsize + written < job_.budget.fileBytes ||
                (disk.f_files > 0 && disk.f_favail < kFewFiles));
    };
    wasDiskFull_ = wasDiskFull_ || (lacks(0) && lacks(bytesWritten()));
}

std::string ShortageWatch::shortage() const {
    if (outOfMemoryKills() > killsBefore_) return "the machine ran out of memory";
    const uint64_t room = job_.budget.fileBytes;
    const uint64_t unused = room - std::min(room, bytesWritten());
    const int diskError = wasDiskFull_ ? ENOSPC : unused > 0 ? tryDisk(folder_, unused) : 0;
    if (diskError != 0) {
        return app::format(
            "%s has no room for %s of temporary files (%s). Free some, or set TMPDIR",
            fs::temp_directory_path().c_str(), app::bytesText(static_cast<double>(room)).c_str(),
            std::strerror(diskError));
    }
    if (const int error = tryMemory(kGiB))
        return app::format("the machine has too little memory left (%s)", std::strerror(error));
    if (const int error = tryThreads(16))
        return app::format("the machine can start no more processes (%s)", std::strerror(error));
    return "";
}

}  // namespace primer::lab
