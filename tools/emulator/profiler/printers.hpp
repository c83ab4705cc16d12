// A profile's two printed forms.
#pragma once

#include <string>

#include "profiler/profile.hpp"
#include "report/json_file.hpp"

namespace primer::emulator {

std::string profileAsText(const Profile& profile);
std::string summaryAsText(const KernelProfile& kernel);  // without its lines
Json profileAsJson(const Profile& profile);

}  // namespace primer::emulator
