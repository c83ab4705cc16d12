// A profile's two printed forms.
#pragma once

#include <string>

#include "profiler/profile.hpp"
#include "report/json_file.hpp"

namespace primer::emulator {

std::string profileAsText(const Profile& profile);
Json profileAsJson(const Profile& profile);

}  // namespace primer::emulator
