// The faults that the emulator says a run had. They come from inside the submission's process.
#pragma once

#include <string>
#include <vector>

namespace primer::lab {

struct Fault {
    std::string id;
    std::string title;
    std::string report;  // as the program printed it
};

// The errors, in order, in the text of PRIMER_FAULTS_JSON. Any other text has none.
std::vector<Fault> errorsIn(const std::string& json);

}  // namespace primer::lab
