#include "lab/running/gpu.hpp"

#include "doctor/gather.hpp"
#include "lab/content/files.hpp"
#include "support/installation.hpp"

namespace primer::lab {

std::optional<Gpu> findGpu() {
    const doctor::Driver driver = doctor::askDriver();
    if (driver.gpus.empty()) return std::nullopt;
    Gpu gpu;
    gpu.name = driver.gpus.front().name;
    gpu.driverFolder = fs::path(driver.library).parent_path();
    const std::vector<doctor::Toolkit> toolkits = doctor::findToolkits();
    if (toolkits.empty()) return gpu;

    const fs::path bin = fs::canonical(toolkits.front().nvcc).parent_path();
    gpu.toolkitFolder = bin.parent_path();
    gpu.nvcc = doctor::nvccFor(toolkits.front(), driver.gpus.front());
    gpu.nvcc.front() = bin / "nvcc";
    if (fs::exists(bin / "compute-sanitizer")) gpu.sanitizer = bin / "compute-sanitizer";
    return gpu;
}

}  // namespace primer::lab
