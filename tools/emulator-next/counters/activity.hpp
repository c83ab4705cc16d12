// Totals of what a watched program did on the device, for tools that grade it.
#pragma once

namespace primer::emulator {

// They are written at exit, if PRIMER_ACTIVITY_JSON names a file.
void enableActivityReport();

}  // namespace primer::emulator
