// Finds the GPU that labs run on.
#include "gpu_finder/device_nodes.hpp"
#include "gpu_finder/driver.hpp"
#include "gpu_finder/toolkits.hpp"
#include "lab/running/sandbox.hpp"

namespace primer::lab {

std::optional<Gpu> findGpu() {
    const gpu_finder::Driver driver = gpu_finder::askDriver();
    if (driver.gpus.empty()) return std::nullopt;
    Gpu gpu;
    gpu.name = driver.gpus.front().name;
    gpu.driverFolder = fs::path(driver.library).parent_path();
    gpu.nodes = gpu_finder::sandboxNodes();
    gpu.groups = gpu_finder::groupsNeededFor(gpu_finder::requiredNodes());
    const std::vector<gpu_finder::Toolkit> toolkits = gpu_finder::findToolkits();
    if (toolkits.empty() || toolkits.front().version == 0) return gpu;

    const fs::path bin = fs::canonical(toolkits.front().nvcc).parent_path();
    gpu.toolkitFolder = bin.parent_path();
    gpu.nvcc = gpu_finder::nvccFor(toolkits.front(), driver.gpus.front());
    gpu.nvcc.front() = fs::canonical(gpu.nvcc.front());
    if (fs::exists(bin / "compute-sanitizer")) gpu.sanitizer = bin / "compute-sanitizer";
    return gpu;
}

}  // namespace primer::lab
