#include "timeline_svg.hpp"

#include <algorithm>
#include <array>

#include "app/text.hpp"

namespace streams {
namespace {

using primer::app::format;

constexpr double kLeft = 90;
constexpr double kAxisWidth = 880;
constexpr double kLane = 22;
constexpr double kTraceHeight = 5 * kLane;
constexpr std::array kStepNames{"copy in", "kernel", "copy out"};
constexpr std::array kStreamColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7"};

std::string textAt(double x, double y, const std::string& text, const char* style = "") {
    return format("<text x='%.1f' y='%.1f' %s>%s</text>\n", x, y, style,
                  primer::app::escapeXml(text).c_str());
}

std::string drawTrace(const Trace& trace, double top, double pixelsPerSecond) {
    const std::string time = primer::app::secondsText(trace.spans.back().end);
    std::string svg = textAt(10, top + 15, trace.variant + ": " + time, "font-weight='bold'");
    for (size_t lane = 0; lane < kStepNames.size(); ++lane)
        svg += textAt(20, top + (lane + 1) * kLane + 14, kStepNames[lane]);
    for (const Span& span : trace.spans) {
        svg += format("<rect class='step' x='%.1f' y='%.1f' width='%.1f' height='18' fill='%s'/>\n",
                      kLeft + span.start * pixelsPerSecond,
                      top + (static_cast<int>(span.step) + 1) * kLane,
                      (span.end - span.start) * pixelsPerSecond,
                      kStreamColours[span.stream % kStreamColours.size()]);
    }
    return svg;
}

}  // namespace

std::string renderTimelines(const std::string& title, const std::vector<Trace>& traces) {
    double longest = 1e-6;
    for (const Trace& trace : traces) longest = std::max(longest, trace.spans.back().end);
    const double bottom = 40 + traces.size() * kTraceHeight;

    std::string svg = format(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1000 %.0f' font-family='sans-serif' "
        "font-size='13'>\n"
        "<rect width='100%%' height='100%%' fill='white'/>\n",
        bottom + 30);
    svg +=
        textAt(500, 24, title + " (one colour per stream)", "text-anchor='middle' font-size='16'");
    for (int tick = 0; tick <= 4; ++tick) {
        const double x = kLeft + kAxisWidth * tick / 4;
        svg += format("<path d='M%.1f 60V%.1f' stroke='#ddd'/>\n", x, bottom);
        svg +=
            textAt(x, bottom + 18, tick == 0 ? "0" : primer::app::secondsText(longest * tick / 4),
                   "text-anchor='middle'");
    }
    for (size_t i = 0; i < traces.size(); ++i)
        svg += drawTrace(traces[i], 40 + i * kTraceHeight, kAxisWidth / longest);
    return svg + "</svg>\n";
}

}  // namespace streams
