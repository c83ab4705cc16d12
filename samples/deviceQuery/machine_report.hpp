// The Markdown table that sets machines side by side.
#pragma once

#include <string>
#include <vector>

#include "app/json.hpp"

namespace device_query {

// One entry for each GPU in a saved `deviceQuery --json`, with its "host" beside it.
// Throws UsageError, naming the file, if that run failed or lacks something the table needs.
std::vector<primer::app::Json> readMachines(const std::string& path);

std::string machineReport(const std::vector<primer::app::Json>& machines);

}  // namespace device_query
