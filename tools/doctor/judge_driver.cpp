// From the card to the driver's library. A link is blamed only if the driver really finds no GPU.
#include <algorithm>

#include "app/text.hpp"
#include "doctor/judge.hpp"

namespace primer::doctor {
namespace {

using app::contains;
using app::format;

constexpr int kNvidia = 0x10de;
constexpr int kFirstKepler = 0x0fc0;  // lower model numbers are older than CUDA 10.2 allows
const std::string kEmulatorCommand = "$ ./quickstart --cpu";

bool driverWorks(const Facts& facts) {
    return !facts.driver.gpus.empty();
}

// Jetsons and WSL have a GPU that is not NVIDIA's on the bus.
bool usesBus(const Facts& facts) {
    return !facts.platform.jetson && !facts.platform.wsl;
}

std::vector<Adapter> nvidiaAdapters(const Facts& facts) {
    std::vector<Adapter> found;
    std::copy_if(facts.adapters.begin(), facts.adapters.end(), std::back_inserter(found),
                 [](const Adapter& a) { return a.vendor == kNvidia; });
    return found;
}

bool hasNode(const Facts& facts, const std::string& path) {
    return std::any_of(facts.nodes.begin(), facts.nodes.end(),
                       [&](const DeviceNode& node) { return node.path == path; });
}

std::string nameOf(const Adapter& adapter) {
    const char* vendor = adapter.vendor == kNvidia  ? "NVIDIA"
                         : adapter.vendor == 0x8086 ? "Intel"
                         : adapter.vendor == 0x1002 ? "AMD"
                                                    : "other";
    return format("%s %04x:%04x at %s", vendor, adapter.vendor, adapter.model,
                  adapter.address.c_str());
}

Cause containerHasNoGpu() {
    return {"container-without-gpu",
            "This container was started without access to the GPU.",
            {"On the host, install the NVIDIA Container Toolkit, then:",
             "$ docker run --gpus all ...", "$ apptainer run --nv ..."}};
}

std::vector<std::string> takeOffLibraryPath(const std::string& library, const std::string& word) {
    return {"$ export LD_LIBRARY_PATH=$(echo \"$LD_LIBRARY_PATH\" | tr : '\\n' | grep -v " + word +
                " | paste -sd:)",
            "If it still loads, find the libcuda.so.1 that leads to " + shellWord(library) +
                ", and remove that link or its folder's entry:",
            "$ LD_DEBUG=libs doctor --probe-driver 2>&1 | grep libcuda"};
}

std::optional<Cause> libraryFault(const Facts& facts) {
    const Driver& driver = facts.driver;
    if (driver.hung) {
        return Cause{
            "driver-hangs",
            "The driver crashed, or did not answer within 5 s.",
            {"If the GPUs are only slow to start:", "$ sudo systemctl start nvidia-persistenced",
             "Otherwise look for Xid errors, and reboot:", "$ sudo dmesg | grep -i xid"}};
    }
    if (driver.library.empty()) {
        if (facts.platform.container) return containerHasNoGpu();
        return Cause{"no-driver", "The driver's library, libcuda.so.1, is not installed.",
                     installDriver(facts.platform)};
    }
    if (driver.error == 34) {
        return Cause{
            "stub-library",
            "The toolkit's stub libcuda, which is only for linking, loads in place of the driver.",
            takeOffLibraryPath(driver.library, "stubs")};
    }
    if (facts.platform.wsl && !contains(driver.library, "/wsl/")) {
        return Cause{"wsl-linux-driver",
                     "A Linux driver hides the one that Windows provides.",
                     {"$ sudo apt purge 'nvidia-driver-*' 'libnvidia-compute-*'",
                      "$ export LD_LIBRARY_PATH=/usr/lib/wsl/lib:$LD_LIBRARY_PATH"}};
    }
    if (driver.error == 802) {
        const std::string branch = facts.moduleVersion.substr(0, facts.moduleVersion.find('.'));
        return Cause{"fabric-manager",
                     "Fabric Manager is not running, or its version is not the driver's (" +
                         facts.moduleVersion + ").",
                     {"$ sudo apt install " + shellWord("nvidia-fabricmanager-" + branch),
                      "$ sudo systemctl enable --now nvidia-fabricmanager"}};
    }
    if (driver.error == 803 || driver.error == 804) {
        if (contains(driver.library, "compat")) {
            return Cause{"compat-library",
                         "A compat libcuda hides the one that matches the kernel module.",
                         takeOffLibraryPath(driver.library, "compat")};
        }
        return Cause{"version-mismatch",
                     "libcuda and the kernel module (" + facts.moduleVersion +
                         ") differ in version, as after an update.",
                     {"$ sudo reboot"}};
    }
    if (driver.error == 999) {
        return Cause{"stale-uvm",
                     "The nvidia_uvm module is stale, as after a suspend.",
                     {"$ sudo modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm"}};
    }
    if (driver.error == 0 || driver.error == 100) return std::nullopt;
    return Cause{"driver-error",
                 format("The driver fails to start, with error %d.", driver.error),
                 {"$ nvidia-smi", "$ sudo dmesg | grep -i nvrm"}};
}

}  // namespace

std::vector<std::string> installDriver(const Platform& platform) {
    if (platform.wsl)
        return {
            "Install or update NVIDIA's driver in Windows, never inside WSL. Then, in PowerShell:",
            "$ wsl --update; wsl --shutdown"};
    if (platform.jetson) return {"$ sudo apt install nvidia-jetpack"};
    if (platform.container) return {"The driver belongs to the host: install or update it there."};
    if (platform.distribution == "ubuntu")
        return {"$ sudo ubuntu-drivers install", "$ sudo reboot"};
    if (platform.distribution == "debian")
        return {"With contrib, non-free and non-free-firmware enabled:",
                "$ sudo apt install linux-headers-$(uname -r) nvidia-driver libcuda1",
                "$ sudo reboot"};
    return {"Install your distribution's package of NVIDIA's driver, and reboot."};
}

Cause cardTooOld() {
    return {"card-too-old",
            "This card needs a toolkit older than CUDA 10.2, and those are not supported.",
            {"Use the emulator:", kEmulatorCommand}};
}

Step judgeAdapters(const Facts& facts) {
    std::vector<std::string> names;
    names.reserve(facts.adapters.size());
    for (const Adapter& adapter : facts.adapters) names.push_back(nameOf(adapter));
    Step step{"display adapters", listOrNone(names)};
    const bool wslSeesNoCard =
        facts.platform.wsl && facts.driver.library.empty() && !facts.driver.hung;
    const bool busHasNoCard =
        usesBus(facts) && nvidiaAdapters(facts).empty() && facts.nodes.empty();
    if (driverWorks(facts) || (!wslSeesNoCard && !busHasNoCard)) return step;

    step.cause = {"no-card",
                  "This machine shows no NVIDIA card.",
                  {"Use the emulator, which runs CUDA source on the CPU:", kEmulatorCommand}};
    std::vector<std::string>& cure = step.cause->cure;
    if (facts.platform.container)
        cure.emplace_back("If the host has a card, start the container with --gpus all.");
    if (wslSeesNoCard)
        cure.emplace_back(
            "If the PC has one, install NVIDIA's driver in Windows, never inside WSL.");
    return step;
}

Step judgeKernelDriver(const Facts& facts) {
    const std::vector<Adapter> cards = nvidiaAdapters(facts);
    std::vector<std::string> holders;
    holders.reserve(cards.size());
    for (const Adapter& card : cards)
        holders.push_back(card.address + " held by " +
                          (card.driver.empty() ? "no driver" : card.driver));
    if (!usesBus(facts)) holders = {facts.platform.wsl ? "through Windows" : "built in"};
    Step step{"CUDA cards",
              listOrNone(holders) +
                  (facts.moduleVersion.empty() ? "" : "; module " + facts.moduleVersion)};
    const bool anyHeld = std::any_of(cards.begin(), cards.end(),
                                     [](const Adapter& card) { return card.driver == "nvidia"; });
    if (driverWorks(facts) || !usesBus(facts) || cards.empty() || anyHeld) return step;

    const std::string& holder = cards.front().driver;
    if (std::all_of(cards.begin(), cards.end(),
                    [](const Adapter& card) { return card.model < kFirstKepler; })) {
        step.cause = cardTooOld();
    } else if (!holder.empty()) {
        step.cause = {"other-kernel-driver",
                      "The card is held by " + holder + ", which cannot run CUDA.",
                      installDriver(facts.platform)};
        step.cause->cure.insert(step.cause->cure.begin(),
                                "$ echo blacklist " + shellWord(holder) +
                                    " | sudo tee /etc/modprobe.d/prefer-nvidia.conf");
    } else if (facts.driver.library.empty() || facts.driver.error == 34) {
        step.cause = {"no-driver", "No driver is installed for the card.",
                      installDriver(facts.platform)};
    } else {
        step.cause = {
            "module-not-loaded",
            "The driver is installed, but its kernel module is not loaded.",
            {"$ sudo modprobe nvidia",
             "If that fails, Secure Boot may be refusing it, or it was not built for this kernel:",
             "$ mokutil --sb-state; dkms status"}};
    }
    return step;
}

Step judgeNodes(const Facts& facts) {
    std::vector<std::string> names;
    names.reserve(facts.nodes.size());
    for (const DeviceNode& node : facts.nodes)
        names.push_back(node.path + (node.accessible ? "" : " (no access)"));
    Step step{"device nodes", listOrNone(names)};
    if (driverWorks(facts)) return step;

    const auto closed = std::find_if(facts.nodes.begin(), facts.nodes.end(),
                                     [](const DeviceNode& node) { return !node.accessible; });
    if (facts.nodes.empty() && facts.platform.container) {
        step.cause = containerHasNoGpu();
    } else if (closed != facts.nodes.end()) {
        step.cause = {"no-access",
                      "You may not open " + closed->path + ".",
                      {"$ sudo usermod -aG " + shellWord(closed->group) + " $USER",
                       "Then log out and in again."}};
        if (closed->group == "root" || closed->group.empty())
            step.cause->cure = {"On a cluster, ask for a GPU in your job. On your own machine:",
                                "$ sudo chmod a+rw " + shellWord(closed->path)};
    } else if (usesBus(facts) && facts.driver.error == 999 && !hasNode(facts, "/dev/nvidia-uvm")) {
        step.cause = {"no-uvm", "/dev/nvidia-uvm is missing.", {"$ sudo nvidia-modprobe -u -c=0"}};
    }
    return step;
}

Step judgeLibrary(const Facts& facts) {
    const Driver& driver = facts.driver;
    Step step{"libcuda", driver.hung ? "no answer" : "none loads"};
    if (!driver.library.empty()) {
        step.found =
            driver.library + (driver.cuda > 0 ? ", for CUDA up to " + cudaText(driver.cuda) : "") +
            (driver.error != 0 && driver.error != 100 ? format(", error %d", driver.error) : "");
    }
    if (!driverWorks(facts)) step.cause = libraryFault(facts);
    return step;
}

Step judgeVisibleDevices(const Facts& facts) {
    std::vector<std::string> names;
    names.reserve(facts.driver.gpus.size());
    for (const Gpu& gpu : facts.driver.gpus)
        names.push_back(format("%s (sm_%d)", gpu.name.c_str(), gpu.capability));
    Step step{"CUDA_VISIBLE_DEVICES",
              (facts.visibleDevicesSet ? shellWord(facts.visibleDevices) : "unset") +
                  "; CUDA sees " + listOrNone(names)};
    if (driverWorks(facts)) return step;
    if (facts.visibleDevicesSet) {
        step.cause = {"visible-devices",
                      "CUDA_VISIBLE_DEVICES hides every GPU.",
                      {"$ unset CUDA_VISIBLE_DEVICES",
                       "If a cluster's scheduler set it, ask for a GPU in your job instead (Slurm: "
                       "--gres=gpu:1)."}};
    } else if (facts.migEnabled) {
        step.cause = {"mig",
                      "MIG is on, and no instance has been created.",
                      {"List the profiles, then create an instance of one:",
                       "$ nvidia-smi mig -lgip", "$ sudo nvidia-smi mig -cgi PROFILE -C"}};
    } else {
        step.cause = {"no-gpu",
                      "The driver loads, but finds no GPU.",
                      {"$ nvidia-smi", "$ sudo dmesg | grep -i nvrm"}};
    }
    return step;
}

}  // namespace primer::doctor
