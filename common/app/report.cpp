#include "app/report.hpp"

#include <cstdio>
#include <utility>

#include "primer/backend.hpp"

namespace primer::app {

Report::Report(const std::string& program, bool wantsJson)
    : program_(program), wantsJson_(wantsJson) {
    object_ = {{"schema", kSchema},
               {"program", program},
               {"backend", kEmulated ? "cpu" : "cuda"},
               {"passed", true}};
}

void Report::print(const char* pattern, ...) const {
    if (wantsJson_) return;
    va_list arguments;
    va_start(arguments, pattern);
    std::vprintf(pattern, arguments);
    va_end(arguments);
    std::fflush(stdout);  // keeps the order with stderr when both go to one log
}

void Report::set(const std::string& key, Json value) {
    object_[key] = std::move(value);
}

void Report::addResult(const std::string& variant, const Verdict& verdict, const Json& figures) {
    Json result{{"variant", variant}, {"passed", verdict.passed}};
    if (verdict.passed) {
        result.update(figures);
    } else {
        fail();
        result["error"] = verdict.message;
        std::fprintf(stderr, "%s: %s: %s\n", program_.c_str(), variant.c_str(),
                     verdict.message.c_str());
    }
    object_["results"].push_back(std::move(result));
}

void Report::failWithError(const std::string& message) {
    fail();
    object_["error"] = message;
    std::fprintf(stderr, "%s: %s\n", program_.c_str(), message.c_str());
}

const char* Report::outcome() const {
    if (!passed()) return "FAIL";
    return kEmulated ? "EMULATED" : "PASS";
}

}  // namespace primer::app
