// Calls the driver API through dlopen, so that this builds and runs with no toolkit and no driver.
#include <dlfcn.h>
#include <link.h>

#include <array>
#include <filesystem>

#include "gpu_finder/driver.hpp"

namespace primer::gpu_finder {

Driver probeDriver() {
    Driver driver;
    void* library = dlopen("libcuda.so.1", RTLD_NOW);
    link_map* loaded = nullptr;
    if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, &loaded) != 0) return driver;
    driver.library = std::filesystem::canonical(loaded->l_name);

    constexpr int kNotFound = 500;
    const auto call = [&](const char* name, auto... arguments) {
        const auto function =
            reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(library, name));
        return function == nullptr ? kNotFound : function(arguments...);
    };
    call("cuDriverGetVersion", &driver.cuda);
    driver.error = call("cuInit", 0U);

    int count = 0;
    if (driver.error == 0) call("cuDeviceGetCount", &count);
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        int device = 0;
        std::array<char, 256> name{};
        call("cuDeviceGet", &device, ordinal);
        call("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device);
        const auto attribute = [&](int which) {
            int value = 0;
            call("cuDeviceGetAttribute", &value, which, device);
            return value;
        };
        constexpr int kBus = 33;
        constexpr int kMajor = 75;
        constexpr int kMinor = 76;
        driver.gpus.push_back(
            {name.data(), 10 * attribute(kMajor) + attribute(kMinor), attribute(kBus)});
    }
    return driver;
}

}  // namespace primer::gpu_finder
