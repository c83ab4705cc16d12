#include "sweep.hpp"

#include <algorithm>

#include "app/progress.hpp"

namespace bandwidth_test {
namespace {

using namespace primer::app;

bool hasRate(const Measurement& measured) {
    return measured.verdict.passed && measured.bytesPerSecond > 0;
}

std::string rateText(const Measurement& measured) {
    if (hasRate(measured)) return format("%.1f", measured.bytesPerSecond / 1e9);
    return measured.verdict.passed ? "n/a" : "WRONG";
}

}  // namespace

Sweep measureSweep(const Request& request, Direction direction,
                   const std::vector<Device>& devices) {
    Sweep sweep{direction, request.memory, devices.size(), 0, {}};
    for (const size_t bytes : request.sizes) sweep.rows.push_back({bytes, {}});

    Progress progress(nameOf(direction), devices.size() * sweep.rows.size());
    for (const Device& device : devices) {
        selectDevice(device.index);
        sweep.l2Bytes = std::max<size_t>(sweep.l2Bytes, device.l2Bytes);
        Copier copier(direction, request.memory, request.sizes.back());
        for (auto& [bytes, total] : sweep.rows) {
            const Measurement one = copier.measure(bytes, request.clock);
            if (total.verdict.passed) total.verdict = one.verdict;
            total.bytesPerSecond += one.bytesPerSecond;
            total.seconds = std::max(total.seconds, one.seconds);
            progress.advance();
        }
    }
    return sweep;
}

std::string tableOf(const Sweep& sweep) {
    std::string text =
        format(" %s Bandwidth, %zu Device(s)\n %s Memory Transfers\n", nameOf(sweep.direction),
               sweep.deviceCount, sweep.memory == HostMemory::Pageable ? "PAGEABLE" : "PINNED");
    if (sweep.memory == HostMemory::WriteCombined)
        text += " Write-Combined Memory Writes are Enabled\n";
    text += "   Transfer Size (Bytes)\tBandwidth(GB/s)\n";
    size_t cachedRows = 0;
    for (const auto& [bytes, measured] : sweep.rows) {
        text += format("   %zu\t\t\t%s%s\n", bytes, bytes < 10000 ? "\t" : "",
                       rateText(measured).c_str());
        if (sweep.fitsInL2(bytes) && hasRate(measured)) ++cachedRows;
    }
    if (cachedRows > 0) {
        text +=
            format(" (Sizes up to %zu bytes fit in L2: see larger ones for the memory's rate.)\n",
                   sweep.l2Bytes);
    }
    return text + "\n";
}

std::string csvOf(const Sweep& sweep) {
    std::string text;
    for (const auto& [bytes, measured] : sweep.rows) {
        // NVIDIA's time is the size divided by the rate. Within the device the rate counts each
        // byte
        // twice, so there this is half of the time that a copy takes.
        const std::string seconds =
            hasRate(measured) ? format("%.5f", static_cast<double>(bytes) / measured.bytesPerSecond)
                              : "n/a";
        text += format(
            "bandwidthTest-%s, Bandwidth = %s GB/s, Time = %s s, Size = %zu bytes, "
            "NumDevsUsed = %zu\n",
            tagOf(sweep.direction, sweep.memory).c_str(), rateText(measured).c_str(),
            seconds.c_str(), bytes, sweep.deviceCount);
    }
    return text;
}

void addResults(const Sweep& sweep, Report& report) {
    for (const auto& [bytes, measured] : sweep.rows) {
        Json figures{{"bytes", bytes},
                     {"devices", sweep.deviceCount},
                     {"fits_in_l2", sweep.fitsInL2(bytes)}};
        if (hasRate(measured)) {
            figures.update(
                {{"seconds", measured.seconds}, {"gb_per_s", measured.bytesPerSecond / 1e9}});
        }
        report.addResult(tagOf(sweep.direction, sweep.memory), measured.verdict, figures);
    }
}

Plot plotOf(const std::vector<Sweep>& sweeps, const std::string& deviceName) {
    Plot plot{"Copy rate on " + deviceName, "bytes per copy", "GB/s", {}};
    for (const Sweep& sweep : sweeps) {
        Series series{tagOf(sweep.direction, sweep.memory), {}};
        for (const auto& [bytes, measured] : sweep.rows) {
            if (!hasRate(measured)) continue;
            series.points.push_back({static_cast<double>(bytes), measured.bytesPerSecond / 1e9});
        }
        plot.series.push_back(series);
        if (series.points.empty() || !sweep.fitsInL2(sweep.rows.front().bytes)) continue;
        const auto [slowest, fastest] =
            std::minmax_element(series.points.begin(), series.points.end(),
                                [](const Point& a, const Point& b) { return a.y < b.y; });
        const auto l2 = static_cast<double>(sweep.l2Bytes);
        plot.series.push_back(
            {"size of L2", {{l2, slowest->y}, {l2, fastest->y}}, Series::Style::Guide});
    }
    return plot;
}

}  // namespace bandwidth_test
