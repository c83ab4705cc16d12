// The actions of textures, surfaces and cuRAND.
#pragma once

#include "engine/step.hpp"

namespace primer::emulator::actions {

void readTexture(Step& step);
void useSurface(Step& step);
void skipXorwow(Step& step);

}  // namespace primer::emulator::actions
