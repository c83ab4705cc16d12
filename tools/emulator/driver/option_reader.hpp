// Steps through a command line in nvcc's style.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "driver/arguments.hpp"

namespace primer::emulator {

class OptionReader {
public:
    using Names = std::initializer_list<std::string_view>;

    explicit OptionReader(const Words& words) : words_(words) {}

    bool done() const { return next_ == words_.size(); }
    const std::string& take() { return words_[next_++]; }
    const std::string& value() const { return value_; }
    Words values() const { return splitAtCommas(value_); }

    bool flag(Names names) {
        if (done() || std::find(names.begin(), names.end(), words_[next_]) == names.end())
            return false;
        value_ = take();
        return true;
    }

    // Takes "-name value" and "-name=value", and "-Nvalue" for one-letter names.
    bool option(Names names) {
        const std::string& word = words_[next_];
        for (const std::string_view name : names) {
            if (word.compare(0, name.size(), name) != 0) continue;
            const std::string rest = word.substr(name.size());
            if (!rest.empty() && rest[0] != '=' && name.size() > 2) continue;
            take();
            if (rest.empty() && done()) throw ArgumentError(word + " needs a value");
            value_ = rest.empty() ? take() : rest.substr(rest[0] == '=' ? 1 : 0);
            return true;
        }
        return false;
    }

    // For a one-letter name: it takes -m64, and leaves -march=native.
    bool numberOption(std::string_view name) {
        return words_[next_].find_first_not_of("=0123456789", name.size()) == std::string::npos &&
               option({name});
    }

private:
    const Words& words_;
    size_t next_ = 0;
    std::string value_;
};

}  // namespace primer::emulator
