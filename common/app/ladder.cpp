#include "app/ladder.hpp"

#include <optional>
#include <stdexcept>
#include <utility>

#include "primer/backend.hpp"
#include "primer/check.hpp"
#include "primer/timer.hpp"

namespace primer::app {
namespace {

Table::Row headerFor(const Work& work) {
    if (kEmulated) return {"variant", "result"};
    Table::Row header{"variant", "result", "time", "spread"};
    if (work.flops > 0 || work.bytes > 0) header.emplace_back(work.flops > 0 ? "GFLOP/s" : "GB/s");
    if (work.hasPeak) header.emplace_back("of peak");
    return header;
}

std::string versusCpu(double gpuSeconds, double cpuSeconds) {
    if (gpuSeconds < cpuSeconds) return format("%.1f x faster", cpuSeconds / gpuSeconds);
    return format("%.1f x slower", gpuSeconds / cpuSeconds);
}

}  // namespace

Ladder::Ladder(Report& report, Device device, Work work)
    : report_(report), device_(std::move(device)), work_(work), table_(headerFor(work)) {}

void Ladder::climb(const std::string& name, const std::function<void()>& launch,
                   const std::function<Verdict()>& check) {
    ranAny_ = true;
    std::optional<VariantCounts> counted;
    if (report_.wantsCounts()) {
        counted = countDuring(name, launch);
    } else {
        launch();
    }
    PRIMER_CHECK(cudaDeviceSynchronize());
    const Verdict verdict = check();
    if (!verdict.passed || kEmulated) {
        report_.addResult(name, verdict,
                          counted ? Json{{"counts", counted->counts}} : Json::object());
        table_.add({name, verdict.passed ? "right" : "WRONG"});
        if (verdict.passed && counted && counted->counts.at("launches") != 0)
            counted_.push_back(*counted);
        return;
    }

    const Timing timing = timeOnGpu(launch);
    Json figures{{"seconds", timing.seconds}, {"spread", timing.spread}};
    Table::Row row{name, "right", secondsText(timing.seconds),
                   format("%.1f%%", 100 * timing.spread)};
    const bool countsFlops = work_.flops > 0;
    const double rate = (countsFlops ? work_.flops : work_.bytes) / timing.seconds;
    if (rate > 0) {
        figures[countsFlops ? "gflop_per_s" : "gb_per_s"] = rate / 1e9;
        row.push_back(format("%.1f", rate / 1e9));
    }
    figures["share_of_peak"] = nullptr;
    if (work_.hasPeak) {
        const std::optional<double> peak =
            countsFlops ? device_.peakFlopsPerSecond() : device_.peakBytesPerSecond();
        if (peak) figures["share_of_peak"] = rate / *peak;
        row.push_back(peak ? format("%.1f%%", 100 * rate / *peak) : "unknown");
    }
    report_.addResult(name, verdict, figures);
    table_.add(row);
}

void Ladder::skip(const std::string& name, const std::string& reason) {
    table_.add({name, "skipped"});
    skipped_.push_back({{"variant", name}, {"reason", reason}});
    report_.set("skipped", skipped_);
}

void Ladder::print() const {
    std::vector<std::string> notes;
    for (const Json& each : skipped_) {
        notes.push_back(each["variant"].get<std::string>() +
                        " was skipped: " + each["reason"].get<std::string>());
    }
    if (!ranAny_ && !notes.empty()) throw std::runtime_error(notes.front());

    report_.print("\n%s\n", table_.text().c_str());
    if (!notes.empty()) report_.print("%s\n\n", join(notes, "\n").c_str());
    if (kEmulated) printCounts();
    const bool measuresMemory = !kEmulated && work_.hasPeak && work_.flops == 0;
    if (measuresMemory && work_.bytes <= static_cast<double>(device_.l2Bytes)) {
        report_.print("This size fits in the L2 cache, so these are not the memory's rates.\n\n");
    }
}

void Ladder::printCounts() const {
    if (report_.counts == Report::Counts::ToBeMentioned) {
        report_.print("To compare the variants with no GPU, add --counts.\n\n");
        report_.counts = Report::Counts::Off;
    }
    if (counted_.empty()) return;
    report_.print("%s\n",
                  (counted_.size() == 1 ? counted_[0].text : comparisonOf(counted_)).c_str());
}

void reportRoundTrip(Report& report, const RoundTrip& seconds) {
    const double total = seconds.copyIn + seconds.kernel + seconds.copyOut;
    report.set("round_trip", {{"copy_in_seconds", seconds.copyIn},
                              {"kernel_seconds", seconds.kernel},
                              {"copy_out_seconds", seconds.copyOut},
                              {"cpu_seconds", seconds.cpu}});
    Table table({"Is the GPU faster?", "time", "against the CPU"});
    table.add({"copy in", secondsText(seconds.copyIn)});
    table.add({"kernel", secondsText(seconds.kernel), versusCpu(seconds.kernel, seconds.cpu)});
    table.add({"copy out", secondsText(seconds.copyOut)});
    table.add({"GPU with copies", secondsText(total), versusCpu(total, seconds.cpu)});
    table.add({"CPU loop, one core", secondsText(seconds.cpu)});
    report.print("%s\n", table.text().c_str());
}

}  // namespace primer::app
