#include "imageFilter/image_file.hpp"

#include "app/errors.hpp"
#include "app/files.hpp"
#include "imageFilter/filters.hpp"
#include "support/gpu_test.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {
namespace {

using image_filter::readImage;

// All show the same 24 x 16 picture: orange (240, 120, 0) on the left, blue (0, 60, 200) on the
// right.
std::string picture(const std::string& name) {
    return PRIMER_SOURCE_DIR "/tests/samples/data/" + name;
}

const Arguments kColourFiles{"palette.png",  "alpha.png",       "deep.png",   "interlaced.png",
                             "baseline.jpg", "progressive.jpg", "comment.ppm"};

TEST(ImageFile, ReadsEachKindOfColourFile) {
    for (const std::string& name : kColourFiles) {
        const image_filter::Image image = readImage(picture(name));
        ASSERT_EQ(image.width * 100 + image.height, 2416) << name;
        const image_filter::Pixels rgb = rgbOf(image);
        const std::vector<int> corners{rgb[0],        rgb[1],        rgb[2],
                                       rgb.end()[-3], rgb.end()[-2], rgb.end()[-1]};
        EXPECT_TRUE(passes(compare(corners, std::vector<int>{240, 120, 0, 0, 60, 200},
                                   app::contains(name, ".jpg") ? 3 : 0)))
            << name;
        EXPECT_EQ(image.alpha.empty(), name != "alpha.png") << name;
    }
}

TEST(ImageFile, ReadsGreyAsOneChannel) {
    EXPECT_EQ(readImage(picture("grey.png")).colours.size(), 1U);
    EXPECT_EQ(readImage(picture("grey.png")).colours, readImage(picture("grey.pgm")).colours);
}

TEST(ImageFile, RefusesAFileCutOffAtAnyByte) {
    const support::ScratchFolder folder;
    for (const std::string& name : kColourFiles) {
        const std::string whole = app::readFile(picture(name), 1 << 20);
        for (size_t length = 0; length < whole.size(); ++length) {
            app::writeFile(folder / "cut", whole.substr(0, length));
            ASSERT_THROW(readImage(folder / "cut"), app::UsageError) << name << " at " << length;
        }
    }
}

TEST(ImageFile, ABadInputIsNamedAndLeavesTheOutputAlone) {
    const support::ScratchFolder folder;
    app::writeFile(folder / "out.png", "precious");
    const auto refusesInput = [&](const std::string& content, const std::string& reason) {
        app::writeFile(folder / "in", content);
        return refuses({"imageFilter", folder / "in", "-o", folder / "out.png"}, 2, reason);
    };
    EXPECT_TRUE(refusesInput("", "it is empty"));
    EXPECT_TRUE(refusesInput("GIF89a", "not supported"));
    EXPECT_TRUE(refusesInput("P6 2 2 255 abc", "cut off"));
    EXPECT_TRUE(refusesInput("P5 1 1 65535 ab", "not 255"));
    EXPECT_TRUE(refusesInput("P5\r\n1 1\r\n255\r\na", "CRLF"));
    EXPECT_TRUE(refusesInput("P5 4294967297 1 255 a", "the limit is"));
    EXPECT_TRUE(refusesInput(app::readFile(picture("grey.png"), 1 << 20)
                                 .replace(16, 8, std::string("\0\1\0\0\0\1\0\0", 8)),
                             "65536 x 65536"));
    EXPECT_TRUE(
        refuses({"imageFilter", folder / "gone.png", "-o", folder / "out.png"}, 2, "No such file"));
    EXPECT_TRUE(
        refuses({"imageFilter", picture("grey.png"), "-o", folder / "out.gif"}, 2, "must end in"));
    EXPECT_TRUE(
        refuses({"imageFilter", "--filter", "grey", "--variant", "packed"}, 2, "grey has naive"));
    EXPECT_EQ(app::readFile(folder / "out.png", 99), "precious");
}

using ImageFileGpu = GpuTest;

TEST_F(ImageFileGpu, SavesEachFiltersResultAndKeepsAlpha) {
    const support::ScratchFolder folder;
    const image_filter::Image in = readImage(picture("alpha.png"));
    const image_filter::Pixels grey = image_filter::greyReference(rgbOf(in));
    const auto filtered = [&](const char* filter, const char* name) {
        EXPECT_TRUE(endsWell(runProgram(
            {"imageFilter", picture("alpha.png"), "--filter", filter, "-o", folder / name})));
        return readImage(folder / name);
    };
    EXPECT_EQ(filtered("grey", "a.PNG").colours.at(0), grey);
    EXPECT_EQ(filtered("sobel", "a.png").colours.at(0), image_filter::sobelReference(grey, 24, 16));
    const image_filter::Image blurred = filtered("blur", "a.png");
    EXPECT_EQ(blurred.colours.at(2), image_filter::blurReference(in.colours[2], 24, 16));
    EXPECT_EQ(blurred.alpha, in.alpha);
    EXPECT_NEAR(filtered("blur", "a.JpEg").colours[0][0], 240, 3);
    EXPECT_EQ(app::readFile(folder / "a.JpEg", 1 << 20).substr(0, 2), "\xff\xd8");
}

}  // namespace
}  // namespace primer::test
