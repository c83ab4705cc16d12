// Draws a chart with two logarithmic axes as SVG.
#pragma once

#include <string>
#include <vector>

namespace primer::app {

struct Point {
    double x = 0;
    double y = 0;
    std::string label{};  // written beside the point
};

struct Series {
    enum class Style { Line, Dots, Guide };  // a guide is a dashed grey line, such as a limit

    std::string name;
    std::vector<Point> points;
    Style style = Style::Line;
};

struct Plot {
    std::string title;
    std::string xLabel;
    std::string yLabel;
    std::vector<Series> series;
};

// Points that a logarithmic axis cannot show (zero, negative, not finite) are left out.
std::string renderSvg(Plot plot);

}  // namespace primer::app
