#include <string>
#include <vector>

#include "app/host.hpp"
#include "app/program.hpp"
#include "listing.hpp"
#include "machine_report.hpp"

namespace {

using namespace primer::app;

constexpr int kEveryDevice = -1;

struct Options {
    int device = kEveryDevice;
    bool wantsReport = false;
    std::vector<std::string> savedRuns;
};

std::vector<Device> describeDevices(int chosen) {
    if (chosen != kEveryDevice) return {describeDevice(chosen)};
    std::vector<Device> devices{describeDevice(0)};
    for (int index = 1; index < deviceCount(); ++index) devices.push_back(describeDevice(index));
    return devices;
}

void printListing(const std::vector<Device>& devices, const Report& report) {
    report.print(
        "deviceQuery Starting...\n\n"
        " CUDA Device Query (Runtime API) version (CUDART static linking)\n\n"
        "Detected %d CUDA Capable device(s)\n",
        deviceCount());
    announceEmulator(report);
    std::vector<std::vector<int>> peers;
    for (const Device& device : devices) {
        report.print("\n%s", device_query::listDevice(device).c_str());
        peers.push_back(device_query::peersOf(device.index));
    }
    const device_query::Versions versions = device_query::cudaVersions();
    report.print(
        "%s\ndeviceQuery, CUDA Driver = CUDART, CUDA Driver Version = %s, "
        "CUDA Runtime Version = %s, NumDevs = %d\n",
        device_query::listPeerAccess(devices, peers).c_str(), versions.driver.c_str(),
        versions.runtime.c_str(), deviceCount());
}

void queryThisMachine(const Options& options, Report& report) {
    const std::vector<Device> devices = describeDevices(options.device);
    const Host host = describeHost();
    const Json hostJson{{"name", host.name},
                        {"os", host.os},
                        {"cpu", host.cpu},
                        {"memory_bytes", host.memoryBytes}};
    const device_query::Versions versions = device_query::cudaVersions();
    report.set("host", hostJson);
    report.set("driver_version", versions.driver);
    report.set("runtime_version", versions.runtime);
    report.set("device", devices.front().toJson());

    std::vector<Json> machines;
    for (const Device& device : devices) {
        Json facts = device.toJson();
        facts["peers"] = device_query::peersOf(device.index);
        report.addResult(format("device %d", device.index), {}, facts);
        facts["host"] = hostJson;
        machines.push_back(facts);
    }
    if (options.wantsReport) {
        report.print("%s\n", device_query::machineReport(machines).c_str());
    } else {
        printListing(devices, report);
    }
}

void mergeSavedRuns(const std::vector<std::string>& paths, Report& report) {
    std::vector<Json> machines;
    for (const std::string& path : paths) {
        for (const Json& machine : device_query::readMachines(path)) machines.push_back(machine);
    }
    report.set("device", nullptr);
    for (const Json& machine : machines) report.addResult("saved device", {}, machine);
    report.print("%s\n", device_query::machineReport(machines).c_str());
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    Program program("deviceQuery", "Lists this machine's GPUs, with their limits and peak rates.",
                    "deviceQuery --json > laptop.json; deviceQuery --report laptop.json lab.json");
    CLI::App& cli = program.cli();
    program.addDeviceOption(options.device);
    auto* asTable = cli.add_flag("--report", options.wantsReport, "Print a Markdown table");
    cli.add_option("files", options.savedRuns, "Saved --json runs to report on; needs no GPU")
        ->needs(asTable)
        ->excludes("--device");
    return program.run(argc, argv, [&](Report& report) {
        if (options.savedRuns.empty()) {
            queryThisMachine(options, report);
        } else {
            mergeSavedRuns(options.savedRuns, report);
        }
    });
}
