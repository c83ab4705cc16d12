// Stream capture: work that is given to a stream becomes a graph's node, and does not run.
#pragma once

#include "model/device.hpp"

namespace primer::emulator {

// False if the stream is not being captured, so that the work must run now. Like the rest, it
// throws a Refusal for what a capture does not allow, and that also ruins the capture.
bool capture(Stream& stream, const Work& work, const Caller& caller);

// For calls that wait for work, or ask about it.
void requireNotCaptured(const Stream& stream);
void requireNotCaptured(const Event& event);
void requireNoCapturedTime(const Event& event);
void requireNoCaptureOn(const Device& device);

// For calls such as cudaMalloc, which a program might expect the graph to repeat.
void requireSafeForCaptures();

// For a launch that failed. It does not throw.
void ruinCaptureOf(const Stream& stream);

// graphs.cpp: gives it a handle, and each of its nodes too.
cudaGraph_t adoptGraph(Graph graph);

}  // namespace primer::emulator
