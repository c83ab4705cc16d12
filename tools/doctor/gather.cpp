#include "doctor/gather.hpp"

#include <grp.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <future>
#include <sstream>

#include "app/files.hpp"
#include "app/host.hpp"
#include "app/text.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"

namespace primer::doctor {
namespace {

using app::contains;
using app::readFileIfPresent;

bool isPresent(const char* path) {
    return access(path, F_OK) == 0;
}

Platform findPlatform() {
    utsname system{};
    uname(&system);
    Platform platform{system.machine, "", app::describeHost().os};
    const std::string release = app::lowerCase(readFileIfPresent("/etc/os-release"));
    for (const char* family : {"debian", "ubuntu"}) {
        if (contains(release, family)) platform.distribution = family;
    }
    platform.jetson = isPresent("/etc/nv_tegra_release") ||
                      contains(readFileIfPresent("/proc/device-tree/compatible"), "tegra");
    platform.wsl = contains(app::lowerCase(system.release), "microsoft");
    platform.container = isPresent("/.dockerenv") || isPresent("/run/.containerenv") ||
                         isPresent("/.singularity.d") ||
                         std::getenv("KUBERNETES_SERVICE_HOST") != nullptr;
    return platform;
}

std::vector<Adapter> findAdapters() {
    std::vector<Adapter> adapters;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/sys/bus/pci/devices", ignored)) {
        const auto number = [&](const char* file) {
            return static_cast<int>(
                std::strtol(readFileIfPresent(entry.path() / file).c_str(), nullptr, 16));
        };
        constexpr int kDisplayClass = 3;
        if (number("class") >> 16 != kDisplayClass) continue;
        adapters.push_back(
            {entry.path().filename(), number("vendor"), number("device"),
             std::filesystem::read_symlink(entry.path() / "driver", ignored).filename()});
    }
    std::sort(adapters.begin(), adapters.end(),
              [](const Adapter& a, const Adapter& b) { return a.address < b.address; });
    return adapters;
}

std::vector<DeviceNode> findNodes() {
    std::vector<DeviceNode> nodes;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/dev", ignored)) {
        const std::string name = entry.path().filename();
        const bool isGpu = app::startsWith(name, "nvidia") &&
                           name.find_first_not_of("0123456789", 6) == std::string::npos;
        if (!isGpu && name != "nvidiactl" && name != "nvidia-uvm" && name != "dxg" &&
            name != "nvmap" && name != "nvhost-ctrl-gpu")
            continue;
        struct stat status{};
        const group* owner =
            stat(entry.path().c_str(), &status) == 0 ? getgrgid(status.st_gid) : nullptr;
        nodes.push_back({entry.path(), access(entry.path().c_str(), R_OK | W_OK) == 0,
                         owner != nullptr ? owner->gr_name : ""});
    }
    std::sort(nodes.begin(), nodes.end(),
              [](const DeviceNode& a, const DeviceNode& b) { return a.path < b.path; });
    return nodes;
}

std::string findModuleVersion() {
    std::istringstream words(readFileIfPresent("/proc/driver/nvidia/version"));
    for (std::string word; words >> word;) {
        if (contains(word, ".") && word.find_first_not_of("0123456789.") == std::string::npos)
            return word;
    }
    return "";
}

bool isMigEnabled() {
    return contains(
        support::run(
            {{"nvidia-smi", "--query-gpu=mig.mode.current", "--format=csv,noheader"}, {}, {}, 2})
            .out,
        "Enabled");
}

}  // namespace

Driver askDriver() {
    const support::Outcome outcome =
        support::run({{support::prefix() / "bin/doctor", "--probe-driver"}, {}, {}, 5});
    const app::Json answer = app::Json::parse(outcome.out, nullptr, false);
    if (outcome.succeeded() && answer.is_object()) return driverFrom(answer);
    Driver driver;
    driver.hung = true;
    return driver;
}

Facts gatherFacts() {
    const auto start = std::chrono::steady_clock::now();
    auto driver = std::async(std::launch::async, askDriver);
    auto mig = std::async(std::launch::async, isMigEnabled);
    auto toolkits = std::async(std::launch::async, findToolkits);

    Facts facts;
    facts.platform = findPlatform();
    facts.adapters = findAdapters();
    facts.moduleVersion = findModuleVersion();
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    facts.visibleDevicesSet = visible != nullptr;
    facts.visibleDevices = visible != nullptr ? visible : "";
    findCompilers(facts);
    facts.toolkits = toolkits.get();
    facts.migEnabled = mig.get();
    facts.driver = driver.get();
    facts.nodes = findNodes();  // after the driver, which creates some on first use

    if (!facts.toolkits.empty() && !facts.driver.gpus.empty()) {
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
        facts.trial = runTrial(facts, 9.3 - spent.count());
    }
    return facts;
}

}  // namespace primer::doctor
