// The second set's ladders.
#include "attention/attention.hpp"
#include "harness.hpp"
#include "imageFilter/filters.hpp"
#include "scan/scan.hpp"
#include "sort/sort.hpp"
#include "sparse/generate.hpp"

GROUP(scans) {
    constexpr size_t kSize = 6'000'000;
    Array<uint32_t> in(kSize, scrambled), out(kSize), scratch(scan::scratchSize(kSize));
    for (const auto& variant : scan::variants())
        measure(variant.name, [&] { variant.launch(in, out, kSize, scratch); });
}

GROUP(sorts) {
    constexpr unsigned kSize = 500'000;
    Array<uint32_t> keys(kSize, scrambled), sorted(kSize);
    Array<uint32_t> workspace(sort::workspaceSize(kSize, false));
    const sort::Arrays arrays{keys, nullptr, sorted, nullptr, kSize};
    for (const auto& variant : sort::variants())
        measure(variant.name, [&] { variant.launch(arrays, workspace); });
}

static void multiplySparse(const char* kind) {
    constexpr int kRows = 200'000;
    const sparse::HostMatrix a = sparse::generate(kind, kRows);
    const sparse::DeviceMatrix matrix(a, a.suitsEll());
    Array<float> x(kRows, fraction), y(kRows);
    for (const auto& variant : sparse::variants()) {
        if (variant.launch != sparse::launchEll || a.suitsEll())
            measure(variant.name, [&] { variant.launch(matrix.get(), x, y); });
    }
}

GROUP(sparseUniform) {
    multiplySparse("uniform");
}

GROUP(sparsePowerLaw) {
    multiplySparse("power-law");
}

static void filter(const std::vector<primer::Variant<image_filter::StencilLaunch>>& variants) {
    const image_filter::Plane plane = image_filter::planeOf(4000, 2500);
    Array<uint8_t> in(plane.pitch * plane.height, scrambled), out(in.size());
    for (const auto& variant : variants)
        measure(variant.name, [&] { variant.launch(in, out, plane); });
}

GROUP(blur) {
    filter(image_filter::blurVariants());
}

GROUP(sobel) {
    filter(image_filter::sobelVariants());
}

GROUP(grey) {
    constexpr size_t kPixels = 12'000'000;
    Array<uint8_t> rgb(3 * kPixels, scrambled), out(kPixels);
    for (const auto& variant : image_filter::greyVariants())
        measure(variant.name, [&] { variant.launch(rgb, out, kPixels); });
}

GROUP(attentions) {
    const attention::Shape shape{8, 512, 64, false};
    const size_t size = shape.elements();
    Array<half> q(size, fraction), k(size, fraction), v(size, fraction), out(size);
    Array<float> scores(shape.length * shape.length);
    const attention::Tensors tensors{q, k, v, out, shape, scores};
    for (const auto& variant : attention::variants()) {
        if (attention::whySkipped(variant).empty())
            measure(variant.name, [&] { variant.launch(tensors, nullptr); });
        if (std::string(variant.name) == "overlapped") break;  // the rest are for longer sequences
    }
}
