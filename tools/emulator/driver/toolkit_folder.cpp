#include "driver/toolkit_folder.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <functional>
#include <string>

#include "support/installation.hpp"

namespace primer::emulator {

std::filesystem::path toolkitFolder() {
    namespace fs = std::filesystem;
    fs::path toolkit = support::emulatorFolder();
    if (toolkit.string().find_first_of(" \t:;'\"\\$#&()") == std::string::npos) return toolkit;

    const fs::path links = "/tmp/cuda-primer-" + std::to_string(getuid());
    mkdir(links.c_str(), S_IRWXU);
    struct stat facts{};
    if (lstat(links.c_str(), &facts) != 0 || !S_ISDIR(facts.st_mode) || facts.st_uid != getuid() ||
        (facts.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
        throw std::runtime_error("--as-nvcc needs " + links.string() +
                                 " to be a folder that only you can change");
    }
    fs::path link = links / std::to_string(std::hash<std::string>()(toolkit));
    std::error_code error;
    fs::create_directory_symlink(toolkit, link, error);
    if (error && error != std::errc::file_exists)
        throw std::system_error(error, "cannot create " + link.string());
    return link;
}

}  // namespace primer::emulator
