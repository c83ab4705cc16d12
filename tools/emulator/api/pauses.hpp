// Some programs sleep in place of waiting. By the time they wake, a GPU would have finished any
// work that is small enough for the emulator.
#pragma once

namespace primer::emulator {

void noteWorkEnded();
bool hasSleptSinceWork();

}  // namespace primer::emulator
