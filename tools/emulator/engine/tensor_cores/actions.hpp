// The actions of ptx/tensor_cores.def. All 32 lanes are active in each.
#pragma once

#include "engine/step.hpp"

namespace primer::emulator {

void moveMatrixRows(Step& step);  // ldmatrix and stmatrix
void moveTile(Step& step);        // wmma.load and wmma.store
void multiplyMatrices(Step& step);

}  // namespace primer::emulator
