#include "app/ladder.hpp"

#include <optional>
#include <utility>

#include "primer/backend.hpp"
#include "primer/check.hpp"
#include "primer/timer.hpp"

namespace primer::app {
namespace {

Table::Row headerFor(const Work& work) {
    if (kEmulated) return {"variant", "result"};
    return {"variant", "result", "time", "spread", work.flops > 0 ? "GFLOP/s" : "GB/s", "of peak"};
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
    launch();
    PRIMER_CHECK(cudaDeviceSynchronize());
    const Verdict verdict = check();
    if (!verdict.passed || kEmulated) {
        report_.addResult(name, verdict);
        table_.add({name, verdict.passed ? "right" : "WRONG"});
        return;
    }

    const Timing timing = timeOnGpu(launch);
    const bool countsFlops = work_.flops > 0;
    const double rate = (countsFlops ? work_.flops : work_.bytes) / timing.seconds;
    const std::optional<double> peak =
        countsFlops ? device_.peakFlopsPerSecond() : device_.peakBytesPerSecond();
    report_.addResult(name, verdict,
                      {{"seconds", timing.seconds},
                       {"spread", timing.spread},
                       {countsFlops ? "gflop_per_s" : "gb_per_s", rate / 1e9},
                       {"share_of_peak", peak ? Json(rate / *peak) : Json()}});
    table_.add({name, "right", secondsText(timing.seconds), format("%.1f%%", 100 * timing.spread),
                format("%.1f", rate / 1e9),
                peak ? format("%.1f%%", 100 * rate / *peak) : "unknown"});
}

void Ladder::print() const {
    report_.print("\n%s\n", table_.text().c_str());
    if (!kEmulated && work_.flops == 0 && work_.bytes <= static_cast<double>(device_.l2Bytes)) {
        report_.print("This size fits in the L2 cache, so these are not the memory's rates.\n\n");
    }
}

void reportRoundTrip(Report& report, const RoundTrip& seconds) {
    const double total = seconds.copyIn + seconds.kernel + seconds.copyOut;
    report.set("round_trip", {{"copy_in_seconds", seconds.copyIn},
                              {"kernel_seconds", seconds.kernel},
                              {"copy_out_seconds", seconds.copyOut},
                              {"cpu_seconds", seconds.cpu}});
    Table table({"Does the GPU pay?", "time", "against the CPU"});
    table.add({"copy in", secondsText(seconds.copyIn)});
    table.add({"kernel", secondsText(seconds.kernel), versusCpu(seconds.kernel, seconds.cpu)});
    table.add({"copy out", secondsText(seconds.copyOut)});
    table.add({"GPU with copies", secondsText(total), versusCpu(total, seconds.cpu)});
    table.add({"CPU loop, one core", secondsText(seconds.cpu)});
    report.print("%s\n", table.text().c_str());
}

}  // namespace primer::app
