// What a lab's generate.cpp and check.cpp include. docs/lab-format.md has an example of each.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace primer::author {

// Every element is held as a double, whatever its type in lab.json.
using Array = std::vector<double>;

// A function's arguments, by name. A plain value is an array of one element.
class Arguments {
public:
    bool has(const std::string& name) const { return arrays_.count(name) > 0; }

    const Array& array(const std::string& name) const {
        if (!has(name)) throw std::invalid_argument("there is no argument \"" + name + "\" here");
        return arrays_.at(name);
    }
    double value(const std::string& name) const { return array(name).at(0); }

    template <typename T>
    void set(const std::string& name, const std::vector<T>& elements) {
        arrays_[name].assign(elements.begin(), elements.end());
    }
    void set(const std::string& name, Array&& elements) { arrays_[name] = std::move(elements); }
    void set(const std::string& name, double value) { arrays_[name] = {value}; }

    const std::map<std::string, Array>& all() const { return arrays_; }

private:
    std::map<std::string, Array> arrays_;
};

// The same numbers for a seed on every machine, which <random>'s distributions do not promise.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed) {}

    // From `least` up to, but not including, `most`.
    double uniform(double least = 0, double most = 1) {
        return least + (most - least) * std::ldexp(static_cast<double>(next() >> 11), -53);
    }

    // Both ends are included.
    int64_t whole(int64_t least, int64_t most) {
        if (most < least) throw std::invalid_argument("whole() is given an empty range");
        return least + static_cast<int64_t>(next() % (static_cast<uint64_t>(most - least) + 1));
    }

    // By the Box-Muller transform.
    double normal(double mean = 0, double deviation = 1) {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return mean + deviation * radius * std::cos(2 * M_PI * uniform());
    }

    template <typename T>
    void shuffle(std::vector<T>& elements) {
        for (size_t i = 1; i < elements.size(); ++i) std::swap(elements[i], elements[whole(0, i)]);
    }

private:
    // SplitMix64
    uint64_t next() {
        uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }

    uint64_t state_;
};

}  // namespace primer::author

// Reads the case's plain values, and sets each argument that lab.json marks as "generated".
void generate(primer::author::Arguments& arguments, primer::author::Random& random);

// Returns what is wrong, for the student to read, or "" if nothing is. `given` has every argument
// as it was before the call. The others have the results: the answer's, and the reference's.
std::string check(const primer::author::Arguments& given, const primer::author::Arguments& got,
                  const primer::author::Arguments& expected);
