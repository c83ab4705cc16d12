// The actions of the functions that the engine provides.
#pragma once

#include "engine/engine.hpp"

namespace primer::emulator::actions {

// printing.cpp
void print(Step& step);

// library.cpp: the rest of the C library, and what cpu-nvcc adds to a watched program.
void allocate(Step& step);
void release(Step& step);
void failAssertion(Step& step);
void trap(Step& step);

void declareLocal(Step& step);
void useUnsetLocal(Step& step);
void indexOutside(Step& step);

template <Hazard::Kind kind>
void notice(Step& step) {
    notify(&WarpObserver::noticed, Hazard{kind, step.site(), step.lanes});
}

}  // namespace primer::emulator::actions
