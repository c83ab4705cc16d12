// What one 32 MB copy does not show: large buffers, pinned against pageable, both ways, latency.
#pragma once

#include "app/device.hpp"
#include "request.hpp"

namespace bandwidth_test {

// Covers the request's directions. Prints a table, and adds its rows to the results.
void summarise(const Request& request, const primer::app::Device& device,
               primer::app::Report& report);

}  // namespace bandwidth_test
