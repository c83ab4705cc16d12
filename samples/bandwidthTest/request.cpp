#include "request.hpp"

#include <algorithm>
#include <cctype>

#include "app/errors.hpp"
#include "app/text.hpp"

namespace bandwidth_test {
namespace {

using namespace primer::app;

std::vector<size_t> rangeSizes(size_t start, size_t end, size_t increment) {
    if (start == 0 || end == 0 || increment == 0) {
        throw UsageError("--mode=range needs --start, --end and --increment, in bytes");
    }
    if (start > end) throw UsageError("--start is larger than --end");
    const size_t count = (end - start) / increment + 1;
    if (count > kMaxRangeSizes) {
        throw UsageError(format("that range has %zu sizes, and the limit is %zu: raise --increment",
                                count, kMaxRangeSizes));
    }
    std::vector<size_t> sizes(count);
    for (size_t i = 0; i < count; ++i) sizes[i] = start + i * increment;
    return sizes;
}

// Scripts pick rows by their size, so these are the sizes of NVIDIA's tool.
std::vector<size_t> shmooSizes() {
    struct Stretch {
        size_t step;
        size_t last;
    };
    constexpr Stretch kStretches[] = {{1'000, 20'000},         {2'000, 50'000},
                                      {10'000, 100'000},       {100'000, 1'000'000},
                                      {1'000'000, 16'000'000}, {2'000'000, 32'000'000},
                                      {4'000'000, 68'000'000}};
    std::vector<size_t> sizes;
    size_t size = 0;
    for (const auto& [step, last] : kStretches) {
        while (size < last) sizes.push_back(size += step);
    }
    return sizes;
}

}  // namespace

std::vector<std::string> normaliseFlags(std::vector<std::string> arguments) {
    for (std::string& argument : arguments) {
        const size_t nameStart = argument.find_first_not_of('-');
        const size_t nameEnd = std::min(argument.find('='), argument.size());
        const bool isLongFlag = (nameStart == 1 || nameStart == 2) && nameEnd > nameStart + 1 &&
                                std::isalpha(static_cast<unsigned char>(argument[nameStart])) != 0;
        if (!isLongFlag) continue;
        argument = "--" + lowerCase(argument.substr(nameStart, nameEnd - nameStart)) +
                   argument.substr(nameEnd);
    }
    return arguments;
}

std::vector<size_t> sizesFor(const std::string& mode, size_t start, size_t end, size_t increment) {
    if (mode == "range") return rangeSizes(start, end, increment);
    if (start > 0 || end > 0 || increment > 0) {
        throw UsageError("--start, --end and --increment need --mode=range");
    }
    return mode == "shmoo" ? shmooSizes() : std::vector<size_t>{kQuickBytes};
}

const char* nameOf(Direction direction) {
    if (direction == Direction::HostToDevice) return "Host to Device";
    return direction == Direction::DeviceToHost ? "Device to Host" : "Device to Device";
}

std::string tagOf(Direction direction, HostMemory memory) {
    if (direction == Direction::DeviceToDevice) return "D2D";
    const std::string way = direction == Direction::HostToDevice ? "H2D" : "D2H";
    if (memory == HostMemory::Pageable) return way + "-Paged";
    return way + (memory == HostMemory::Pinned ? "-Pinned" : "-Pinned-WriteCombined");
}

}  // namespace bandwidth_test
