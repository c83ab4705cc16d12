// The child process of askDriver. It loads the driver, and prints what the driver reports.
#include <cstdio>

#include "gpu_finder/driver.hpp"

int main() {
    std::fputs(jsonTextOf(primer::gpu_finder::probeDriver()).c_str(), stdout);
}
