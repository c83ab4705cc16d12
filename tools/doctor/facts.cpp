#include "doctor/facts.hpp"

#include "app/errors.hpp"

namespace primer::doctor {

// The members' names are the keys of saved files, so they must not change.
// NOLINTBEGIN(readability-identifier-naming)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Platform, architecture, distribution, description, jetson, wsl,
                                   container)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Adapter, address, vendor, model, driver)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceNode, path, accessible, group)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gpu, name, capability, bus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Driver, library, cuda, error, hung, gpus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Toolkit, nvcc, onPath, version, newestGcc, architectures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compiler, command, version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, attempted, compiled, ran, hung, error, output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Facts, platform, adapters, moduleVersion, nodes, driver,
                                   migEnabled, visibleDevicesSet, visibleDevices, toolkits,
                                   hostCompiler, otherCompilers, trial)
// NOLINTEND(readability-identifier-naming)

namespace {

template <typename T>
T readAs(const app::Json& json) {
    try {
        return nlohmann::json(json).get<T>();
    } catch (const nlohmann::json::exception& error) {
        throw app::UsageError(std::string("the saved facts are damaged: ") + error.what());
    }
}

}  // namespace

app::Json toJson(const Facts& facts) {
    return nlohmann::json(facts);
}
app::Json toJson(const Driver& driver) {
    return nlohmann::json(driver);
}
Facts factsFrom(const app::Json& json) {
    return readAs<Facts>(json);
}
Driver driverFrom(const app::Json& json) {
    return readAs<Driver>(json);
}

}  // namespace primer::doctor
