#include "summary.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "app/table.hpp"

namespace bandwidth_test {
namespace {

using namespace primer::app;

constexpr size_t kLatencyBytes = 4;

class Summary {
public:
    Summary(const Device& device, Report& report) : device_(device), report_(report) {}

    void addRate(const std::string& name, size_t bytes, const Measurement& measured,
                 std::optional<double> peak = std::nullopt) {
        const double rate = measured.bytesPerSecond;
        Json figures{{"gb_per_s", rate / 1e9}, {"fits_in_l2", bytes <= device_.l2Bytes}};
        std::string note = bytes <= device_.l2Bytes ? "fits in L2" : "";
        if (peak && note.empty()) {
            figures["share_of_peak"] = rate / *peak;
            note = format("%.1f%% of peak", 100 * rate / *peak);
        }
        add(name, bytes, measured, figures, {format("%.1f GB/s", rate / 1e9), note});
    }

    void addLatency(const std::string& name, const Measurement& measured) {
        add(name, kLatencyBytes, measured, Json::object(), {secondsText(measured.seconds)});
    }

    void print() const {
        report_.print(" Summary for device %d\n%s\n", device_.index, table_.text().c_str());
    }

private:
    void add(const std::string& name, size_t bytes, const Measurement& measured,
             const Json& figures, const Table::Row& cells) {
        Json result{{"bytes", bytes}, {"summary_of_device", device_.index}};
        Table::Row row{name, bytesText(static_cast<double>(bytes))};
        if (measured.verdict.passed && measured.seconds > 0) {
            result["seconds"] = measured.seconds;
            result.update(figures);
            row.insert(row.end(), cells.begin(), cells.end());
        } else {
            row.emplace_back(measured.verdict.passed ? "right" : "WRONG");
        }
        report_.addResult(name, measured.verdict, result);
        table_.add(row);
    }

    const Device& device_;
    Report& report_;
    Table table_{{"copy", "size", "result", ""}};
};

}  // namespace

void summarise(const Request& request, const Device& device, Report& report) {
    selectDevice(device.index);
    const auto wanted = [&](Direction direction) {
        return std::count(request.directions.begin(), request.directions.end(), direction) > 0;
    };
    const size_t pastL2 = std::max<size_t>(4 * device.l2Bytes, 64 << 20);
    const size_t hostBytes = defaultSize(device, pastL2, 1 << 20, {3, 3});
    const size_t deviceBytes =
        defaultSize(device, std::max<size_t>(pastL2, 1 << 30), 1 << 20, {2, 0});

    Summary summary(device, report);
    {
        std::vector<Copier> pinned;
        for (const Direction direction : {Direction::HostToDevice, Direction::DeviceToHost}) {
            if (!wanted(direction)) continue;
            const std::string way = direction == Direction::HostToDevice ? "to device" : "to host";
            Copier& copier = pinned.emplace_back(direction, HostMemory::Pinned, hostBytes);
            summary.addRate(way + ", pinned", hostBytes, copier.measure(hostBytes, request.clock));
            summary.addRate(way + ", pageable", hostBytes,
                            Copier(direction, HostMemory::Pageable, hostBytes)
                                .measure(hostBytes, request.clock));
            summary.addLatency(way + ", latency", copier.measureLatency(kLatencyBytes));
        }
        if (pinned.size() == 2) {
            summary.addRate("both ways at once, summed", hostBytes,
                            measureTogether(pinned[0], pinned[1], hostBytes));
        }
    }
    if (wanted(Direction::DeviceToDevice)) {
        Copier copier(Direction::DeviceToDevice, HostMemory::Pinned, deviceBytes);
        summary.addRate("within the device", deviceBytes,
                        copier.measure(deviceBytes, request.clock), device.peakBytesPerSecond());
    }
    summary.print();
}

}  // namespace bandwidth_test
