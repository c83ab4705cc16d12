// Reads and writes whole files, with errors that name the file and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "app/json.hpp"

namespace primer::app {

// Throws UsageError if the file cannot be read or is longer than `maxBytes`.
std::string readFile(const std::filesystem::path& path, uint64_t maxBytes);

// Empty if it cannot be read: for files such as /proc/cpuinfo, which a system need not have.
std::string readFileIfPresent(const std::filesystem::path& path);

Json readJson(const std::filesystem::path& path);

// What `program --json` saved earlier. Throws UsageError if the file is anything else.
Json readSavedRun(const std::filesystem::path& path, const std::string& program);

// For CLI::Option::check: an empty name, as from an unset shell variable, is a mistake.
std::string refuseEmptyName(const std::string& name);

// Finds a bad output path before the work is done, not after.
void requireWritable(const std::filesystem::path& path);

// Replaces the file whole or not at all.
void writeFile(const std::filesystem::path& path, std::string_view content);

}  // namespace primer::app
