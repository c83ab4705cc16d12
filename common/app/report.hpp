// A program's output: text for people or, with --json, exactly one object.
#pragma once

#include <string>

#include "app/json.hpp"
#include "app/text.hpp"
#include "primer/compare.hpp"

namespace primer::app {

constexpr int kSchema = 1;

class Report {
public:
    Report(const std::string& program, bool wantsJson);

    bool wantsJson() const { return wantsJson_; }
    bool passed() const { return object_.at("passed"); }

    // Where a ladder stands with --counts. A run without the flag mentions it once.
    enum class Counts { Off, ToBeMentioned, Wanted };
    Counts counts = Counts::Off;
    bool wantsCounts() const { return counts == Counts::Wanted; }

    // Writes to stdout, unless the output is JSON.
    void print(const char* pattern, ...) const PRIMER_PRINTF_LIKE(2);

    // Sets a top-level JSON key.
    void set(const std::string& key, Json value);

    // A failed verdict fails the run, goes to stderr, and loses its figures.
    void addResult(const std::string& variant, const Verdict& verdict,
                   const Json& figures = Json::object());

    void fail() { object_["passed"] = false; }
    void failWithError(const std::string& message);

    // "PASS", "FAIL" or "EMULATED".
    const char* outcome() const;
    const Json& object() const { return object_; }

private:
    std::string program_;
    bool wantsJson_;
    Json object_;
};

}  // namespace primer::app
