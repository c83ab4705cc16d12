#include "gpu_finder/driver.hpp"

#include "support/installation.hpp"
#include "support/process.hpp"

namespace primer::gpu_finder {

std::string jsonTextOf(const Driver& driver) {
    return app::jsonText(nlohmann::json(driver));
}

Driver askDriver() {
    const support::Outcome outcome =
        support::run({{support::prefix() / "lib/cuda-primer/probe-driver"}, {}, {}, 5});
    const auto answer = nlohmann::json::parse(outcome.out, nullptr, false);
    if (outcome.succeeded() && answer.is_object()) return answer.get<Driver>();
    Driver driver;
    driver.hung = true;
    return driver;
}

}  // namespace primer::gpu_finder
