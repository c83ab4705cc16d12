// The maths functions and arithmetic intrinsics of device code.
#pragma once
