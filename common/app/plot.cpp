#include "app/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/text.hpp"

namespace primer::app {
namespace {

constexpr double kWidth = 1000;
constexpr double kHeight = 620;
constexpr double kLeft = 75;
constexpr double kRight = 790;  // the legend takes the rest
constexpr double kTop = 45;
constexpr double kBottom = 560;
constexpr double kLineHeight = 13;

// Told apart by colour-blind readers too.
constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                              "#b8860b", "#332288", "#3399cc", "#882255"};

// Maps whole powers of ten onto a range of pixels.
struct Axis {
    int firstPower;
    int lastPower;
    double firstPixel;
    double lastPixel;

    double pixel(double value) const {
        const double share = (std::log10(value) - firstPower) / (lastPower - firstPower);
        return firstPixel + share * (lastPixel - firstPixel);
    }
};

Axis fitAxis(const Plot& plot, double Point::* coordinate, double firstPixel, double lastPixel) {
    std::vector<double> powers;
    for (const Series& series : plot.series) {
        for (const Point& point : series.points) powers.push_back(std::log10(point.*coordinate));
    }
    if (powers.empty()) powers.push_back(0);
    const auto [least, most] = std::minmax_element(powers.begin(), powers.end());
    const int first = static_cast<int>(std::floor(*least));
    return {first, std::max(first + 1, static_cast<int>(std::ceil(*most))), firstPixel, lastPixel};
}

std::string tickText(int power) {
    constexpr std::array kPrefixes{"", "k", "M", "G", "T", "P", "E"};
    const int group = std::clamp(power / 3, 0, static_cast<int>(kPrefixes.size()) - 1);
    return format("%g%s", std::pow(10, power - 3 * group), kPrefixes[group]);
}

std::string textAt(double x, double y, const std::string& text, const std::string& attributes) {
    return format("<text x='%.1f' y='%.1f' %s>%s</text>\n", x, y, attributes.c_str(),
                  escapeXml(text).c_str());
}

std::string lineBetween(double x1, double y1, double x2, double y2, const char* colour) {
    return format("<path d='M%.1f %.1fL%.1f %.1f' stroke='%s'/>\n", x1, y1, x2, y2, colour);
}

std::string drawFrame(const Plot& plot, const Axis& x, const Axis& y) {
    const std::string centred = "text-anchor='middle'";
    std::string svg = textAt(kLeft, 26, plot.title, "font-size='16' font-weight='bold'");
    for (int power = x.firstPower; power <= x.lastPower; ++power) {
        const double at = x.pixel(std::pow(10, power));
        svg += lineBetween(at, kTop, at, kBottom, "#ddd");
        svg += textAt(at, kBottom + 18, tickText(power), centred);
    }
    for (int power = y.firstPower; power <= y.lastPower; ++power) {
        const double at = y.pixel(std::pow(10, power));
        svg += lineBetween(kLeft, at, kRight, at, "#ddd");
        svg += textAt(kLeft - 8, at + 4, tickText(power), "text-anchor='end'");
    }
    svg += textAt((kLeft + kRight) / 2, kBottom + 44, plot.xLabel, centred);
    return svg +
           textAt(-(kTop + kBottom) / 2, 22, plot.yLabel, centred + " transform='rotate(-90)'");
}

std::string drawSeries(const Series& series, const Axis& x, const Axis& y, const char* colour) {
    std::string path;
    std::string dots;
    for (const Point& point : series.points) {
        path += format("%.1f,%.1f ", x.pixel(point.x), y.pixel(point.y));
        dots += format("<circle cx='%.1f' cy='%.1f' r='%d' fill='%s'/>\n", x.pixel(point.x),
                       y.pixel(point.y), series.style == Series::Style::Dots ? 4 : 2, colour);
    }
    if (series.style == Series::Style::Dots) return dots;
    const bool isGuide = series.style == Series::Style::Guide;
    return format("<polyline points='%s' fill='none' stroke='%s' stroke-width='1.5'%s/>\n",
                  path.c_str(), colour, isGuide ? " stroke-dasharray='6 4'" : "") +
           (isGuide ? "" : dots);
}

struct Label {
    double x;
    double y;
    std::string text;
    const char* colour;
};

// Writes each label beside its point, on the side that is free, moved down until it covers no
// other.
std::string drawLabels(std::vector<Label> labels) {
    constexpr double kGap = 24;
    constexpr double kLongest = 80;
    std::sort(labels.begin(), labels.end(),
              [](const Label& a, const Label& b) { return a.y < b.y; });
    std::vector<Label> placed;  // by where their text starts
    std::string svg;
    for (const Label& label : labels) {
        const bool onLeft = std::any_of(labels.begin(), labels.end(), [&](const Label& other) {
            return other.x > label.x && other.x < label.x + 2 * kGap &&
                   std::abs(other.y - label.y) < 3 * kLineHeight;
        });
        const double end = label.x + (onLeft ? -2 * kGap : kGap);
        Label text{onLeft ? end - kLongest : end, label.y, label.text, label.colour};
        for (const Label& above : placed) {
            if (std::abs(above.x - text.x) < kLongest)
                text.y = std::max(text.y, above.y + kLineHeight);
        }
        placed.push_back(text);
        svg += lineBetween(label.x, label.y, end, text.y, label.colour);
        svg += textAt(end + (onLeft ? -2 : 2), text.y + 4, label.text,
                      format("font-size='11' fill='%s' text-anchor='%s'", label.colour,
                             onLeft ? "end" : "start"));
    }
    return svg;
}

}  // namespace

std::string renderSvg(Plot plot) {
    const auto cannotShow = [](const Point& point) {
        return !(point.x > 0 && point.y > 0 && std::isfinite(point.x) && std::isfinite(point.y));
    };
    for (Series& series : plot.series) {
        auto& points = series.points;
        points.erase(std::remove_if(points.begin(), points.end(), cannotShow), points.end());
    }
    const Axis x = fitAxis(plot, &Point::x, kLeft, kRight);
    const Axis y = fitAxis(plot, &Point::y, kBottom, kTop);

    std::string svg = format(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %g %g' font-family='sans-serif' "
        "font-size='13'>\n<rect width='100%%' height='100%%' fill='white'/>\n",
        kWidth, kHeight);
    svg += drawFrame(plot, x, y);
    std::vector<Label> labels;
    size_t coloursUsed = 0;
    double legendY = kTop + 10;
    for (const Series& series : plot.series) {
        const bool isGuide = series.style == Series::Style::Guide;
        const char* colour = isGuide ? "#666" : kColours[coloursUsed++ % kColours.size()];
        svg += drawSeries(series, x, y, colour);
        svg += textAt(kRight + 16, legendY, (isGuide ? "- - " : "\xe2\x97\x8f ") + series.name,
                      format("fill='%s'", colour));
        legendY += 20;
        for (const Point& point : series.points) {
            if (point.label.empty()) continue;
            labels.push_back({x.pixel(point.x), y.pixel(point.y), point.label, colour});
        }
    }
    return svg + drawLabels(labels) + "</svg>\n";
}

}  // namespace primer::app
