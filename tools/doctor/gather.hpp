// Looks at the real machine, and changes nothing on it.
#pragma once

#include "doctor/facts.hpp"

namespace primer::doctor {

// Takes under 10 s, whatever hangs.
Facts gatherFacts();

// Loads the driver into this process. gatherFacts has a child do that, since a driver can hang.
Driver probeDriver();

// The same answer from such a child, which is the installation's own doctor.
Driver askDriver();

// The command that compiles for this GPU, with the host compiler that the user has chosen.
std::vector<std::string> nvccFor(const Toolkit& toolkit, const Gpu& gpu);

std::vector<Toolkit> findToolkits();
void findCompilers(Facts& facts);
Trial runTrial(const Facts& facts, double seconds);

}  // namespace primer::doctor
