// Totals of what a watched program did on the device, for tools that grade it.
#pragma once

namespace primer::emulator {

// Does nothing unless PRIMER_ACTIVITY_JSON names a file, which is then written at exit.
void enableActivityReport();

}  // namespace primer::emulator
