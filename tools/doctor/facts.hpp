// What doctor saw on a machine, with no opinion about it. `doctor --json` saves this.
#pragma once

#include <string>
#include <vector>

#include "app/json.hpp"

namespace primer::doctor {

// CUDA versions are packed as CUDA packs them, 12.4 as 12040; compute capability 8.6 is 86.

struct Platform {
    std::string architecture;
    std::string distribution;  // its ID, such as ubuntu
    std::string description;
    bool jetson = false;
    bool wsl = false;
    bool container = false;
};

struct Adapter {
    std::string address;
    int vendor = 0;
    int model = 0;
    std::string driver;
};

struct DeviceNode {
    std::string path;
    bool accessible = false;
    std::string group;
};

struct Gpu {
    std::string name;
    int capability = 0;
    int bus = 0;
};

struct Driver {
    std::string library;  // the libcuda that loaded; empty if none did
    int cuda = 0;
    int error = 0;  // from cuInit
    bool hung = false;
    std::vector<Gpu> gpus;
};

struct Toolkit {
    std::string nvcc;
    bool onPath = false;
    int version = 0;
    int newestGcc = 0;  // 0 if unknown
    std::vector<int> architectures;
};

struct Compiler {
    std::string command;
    int version = 0;
};

struct Trial {
    bool attempted = false;
    bool compiled = false;
    bool ran = false;
    bool hung = false;
    int error = 0;
    std::string output;
};

struct Facts {
    Platform platform;
    std::vector<Adapter> adapters;
    std::string moduleVersion;
    std::vector<DeviceNode> nodes;
    Driver driver;
    bool migEnabled = false;
    bool visibleDevicesSet = false;
    std::string visibleDevices;
    std::vector<Toolkit> toolkits;  // the one in use first
    Compiler hostCompiler;          // version 0 if it is missing
    std::vector<Compiler> otherCompilers;
    Trial trial;
};

app::Json toJson(const Facts& facts);
app::Json toJson(const Driver& driver);

// Both throw UsageError if something is missing or of the wrong type.
Facts factsFrom(const app::Json& json);
Driver driverFrom(const app::Json& json);

}  // namespace primer::doctor
