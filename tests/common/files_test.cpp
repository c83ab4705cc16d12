#include "app/files.hpp"

#include <gtest/gtest.h>

#include "app/errors.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {
namespace {

TEST(Files, ReadsUpToTheLimitAndNoFurther) {
    const support::ScratchFolder folder;
    app::writeFile(folder / "a", "12345");
    EXPECT_EQ(app::readFile(folder / "a", 5), "12345");
    EXPECT_THROW(app::readFile(folder / "a", 4), app::UsageError);
    EXPECT_THROW(app::readFile("/dev/zero", 1 << 20), app::UsageError);
    EXPECT_THROW(app::readFile(folder / "missing", 5), app::UsageError);
    EXPECT_THROW(app::readFile(folder.path(), 5), app::UsageError);
}

TEST(Files, WritesThroughALinkAndLeavesNoDraft) {
    const support::ScratchFolder folder;
    app::writeFile(folder / "real", "old");
    std::filesystem::create_symlink(folder / "real", folder / "link");
    app::requireWritable(folder / "link");
    app::writeFile(folder / "link", "new");
    EXPECT_EQ(app::readFile(folder / "real", 9), "new");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(Files, ReportsWhatCannotBeWritten) {
    const support::ScratchFolder folder;
    EXPECT_THROW(app::requireWritable(folder / "no/such.svg"), app::UsageError);
    EXPECT_THROW(app::requireWritable(folder.path()), app::UsageError);
    EXPECT_THROW(app::writeFile("/dev/full", "x"), std::runtime_error);
}

}  // namespace
}  // namespace primer::test
