#include "app/random.hpp"
#include "imageFilter/device_plane.hpp"
#include "support/gpu_test.hpp"
#include "support/repeating.hpp"

namespace primer::test {
namespace {

using ImageFilterGpu = GpuTest;
using ImageFilterHugeGpu = HugeGpuTest;
using Bytes = std::vector<uint8_t>;

struct Stencil {
    const char* name;
    std::vector<Variant<image_filter::StencilLaunch>> variants;
    Bytes (*reference)(const Bytes&, int, int);
};

std::vector<Stencil> stencils() {
    return {{"blur", image_filter::blurVariants(), image_filter::blurReference},
            {"sobel", image_filter::sobelVariants(), image_filter::sobelReference}};
}

void expectEveryStencilIsRight(const Bytes& pixels, int width, int height) {
    image_filter::DevicePlane in(width, height);
    image_filter::DevicePlane out(width, height);
    in.upload(pixels);
    for (const Stencil& stencil : stencils()) {
        const Bytes expected = stencil.reference(pixels, width, height);
        for (const auto& variant : stencil.variants) {
            out.poison();
            variant.launch(in.data(), out.data(), in.plane());
            EXPECT_TRUE(passes(compare(out.download(), expected)))
                << stencil.name << " " << variant.name << " at " << width << " x " << height;
        }
    }
}

TEST(ImageFilter, TheReferencesGiveValuesWorkedOutByHand) {
    EXPECT_EQ(image_filter::greyReference({255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255}),
              (Bytes{77, 149, 29, 255}));
    EXPECT_EQ(image_filter::blurReference({0, 0, 160, 0, 0}, 5, 1), (Bytes{10, 40, 60, 40, 10}));
    EXPECT_EQ(image_filter::blurReference({160, 0, 0}, 1, 3), (Bytes{110, 50, 10}));
    EXPECT_EQ(image_filter::sobelReference({0, 0, 10, 200}, 4, 1), (Bytes{0, 40, 255, 255}));
}

TEST_F(ImageFilterGpu, EveryGreyVariantIsRightAtAwkwardSizes) {
    for (const size_t size : kAwkwardSizes) {
        const Bytes rgb = app::randomBytes(3 * size, size);
        const DeviceBuffer<uint8_t> in(rgb);
        DeviceBuffer<uint8_t> out(size);
        for (const auto& variant : image_filter::greyVariants()) {
            out.poison();
            variant.launch(in.data(), out.data(), size);
            EXPECT_TRUE(passes(compare(out.download(), image_filter::greyReference(rgb))))
                << variant.name << " at " << size;
        }
    }
}

TEST_F(ImageFilterGpu, EveryStencilIsRightAtAwkwardShapes) {
    for (const auto& [height, width] : kAwkwardShapes) {
        Bytes pixels = app::randomBytes(width * height, width);
        expectEveryStencilIsRight(pixels, static_cast<int>(width), static_cast<int>(height));
        // Gentle enough that Sobel does not just give 255, and bright enough to fill every sum.
        for (uint8_t& pixel : pixels) pixel |= 0xf0;
        expectEveryStencilIsRight(pixels, static_cast<int>(width), static_cast<int>(height));
    }
    for (int width = 1; width <= 29; ++width)
        expectEveryStencilIsRight(app::randomBytes(3 * width, 1), width, 3);
}

TEST_F(ImageFilterHugeGpu, EveryStencilIsRightWithMoreThan65535RowsOfBlocks) {
    SKIP_UNLESS_FREE(1e9);
    expectEveryStencilIsRight(app::randomBytes(16 * 1'100'003, 1), 16, 1'100'003);
}

TEST_F(ImageFilterHugeGpu, EveryVariantIsRightPast2To32Pixels) {
    constexpr int kSide = 65600;
    constexpr size_t kPixels = size_t{kSide} * kSide;
    SKIP_UNLESS_FREE(4.0 * kPixels);
    const Bytes tile = app::randomBytes(3 * kTileSize, 1);
    const DeviceBuffer<uint8_t> in = repeated(tile, 3 * kPixels);
    DeviceBuffer<uint8_t> out(kPixels);
    for (const auto& variant : image_filter::greyVariants()) {
        out.poison();
        variant.launch(in.data(), out.data(), kPixels);
        EXPECT_TRUE(passes(compareRepeated(out, image_filter::greyReference(tile))))
            << variant.name;
    }
    // The last 20 rows, worked out from the last 22.
    for (const Stencil& stencil : stencils()) {
        Bytes expected = stencil.reference(partOf(in, kPixels - 22 * kSide, 22 * kSide), kSide, 22);
        expected.erase(expected.begin(), expected.begin() + 2 * kSide);
        for (const auto& variant : stencil.variants) {
            out.poison();
            variant.launch(in.data(), out.data(), image_filter::planeOf(kSide, kSide));
            EXPECT_TRUE(passes(compare(partOf(out, kPixels - 20 * kSide, 20 * kSide), expected)))
                << stencil.name << " " << variant.name;
        }
    }
}

}  // namespace
}  // namespace primer::test
