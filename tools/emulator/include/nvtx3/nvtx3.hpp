// Stands in for NVTX's C++ interface. Labels, colours and payloads are taken and dropped.
#pragma once

#include "nvToolsExt.h"

// NOLINTBEGIN(readability-identifier-naming)
namespace nvtx3 {

struct event_attributes {
    template <typename... Details>
    event_attributes(const Details&...) {}
};

using category = event_attributes;
using color = event_attributes;
using message = event_attributes;
using payload = event_attributes;
using rgb = event_attributes;
using scoped_range = event_attributes;
using unique_range = event_attributes;
template <typename Domain = void>
using scoped_range_in = event_attributes;

template <typename... Details>
void mark(const Details&...) {}

}  // namespace nvtx3
// NOLINTEND(readability-identifier-naming)

#define NVTX3_FUNC_RANGE()
