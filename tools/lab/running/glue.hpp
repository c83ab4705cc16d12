// The part of the harness that is written from a lab's list of arguments.
#pragma once

#include <string>

#include "lab/content/lab.hpp"

namespace primer::lab {

// The #include lines for the arguments' types.
std::string includesFor(const Lab& lab);

// Defines each of the lab's functions, to do nothing.
std::string emptyAnswerTo(const Lab& lab);

// The definitions that files/glue.hpp declares.
std::string glueFor(const Lab& lab);

}  // namespace primer::lab
