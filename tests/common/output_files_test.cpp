#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {
namespace {

namespace fs = std::filesystem;

class OutputFiles : public testing::Test {
protected:
    fs::path write(const std::string& name, const std::string& text) const {
        app::writeFile(folder / name, text);
        return folder / name;
    }
    std::string read(const std::string& name) const {
        return app::readFile(folder / name, 1 << 20);
    }
    auto fileCount() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

    static std::string refusalOf(const fs::path& path, const app::FileKind& kind,
                                 const std::vector<fs::path>& inputs = {}) {
        try {
            app::requireSafeOutput(path, kind, inputs);
        } catch (const app::UsageError& error) {
            return error.what();
        }
        return "";
    }

    // These two change the process, so they are for a child. They exit with the error's number.
    [[noreturn]] static void exitAfterWriting(const fs::path& file, const std::string& text) {
        constexpr uid_t kNobody = 65534;
        if (geteuid() == 0 && setuid(kNobody) != 0) _exit(-1);
        try {
            app::writeFile(file, text);
        } catch (const std::system_error& error) {
            _exit(error.code().value());
        }
        _exit(0);
    }
    [[noreturn]] static void exitAfterRunningOutOfRoom(const fs::path& file) {
        const rlimit hundredBytes{100, 100};
        setrlimit(RLIMIT_FSIZE, &hundredBytes);
        std::signal(SIGXFSZ, SIG_IGN);
        exitAfterWriting(file, std::string(1000, 'x'));
    }

    const support::ScratchFolder folder;
};

TEST_F(OutputFiles, AreWrittenThroughLinksAndLeaveNoDraft) {
    fs::create_symlink("real", folder / "link");
    for (const char* text : {"made", "replaced"}) {
        app::requireSafeOutput(folder / "link", app::kindBySignature("a test's", {"made"}));
        write("link", text);
        EXPECT_EQ(read("real"), text);
        EXPECT_EQ(fileCount(), 2);
    }
}

TEST_F(OutputFiles, NameWhatCannotBeWritten) {
    EXPECT_TRUE(has(refusalOf(folder / "no/such.csv", app::csvKind()), "No such file"));
    EXPECT_TRUE(has(refusalOf(folder.path(), app::csvKind()), "it is a folder"));
    fs::create_symlink("loop", folder / "loop");
    EXPECT_TRUE(has(refusalOf(folder / "loop", app::csvKind()), "symbolic links"));
    EXPECT_EQ(refusalOf("/dev/null", app::csvKind()), "");
    EXPECT_THROW(app::writeFile("/dev/full", "x"), std::system_error);
}

TEST_F(OutputFiles, NeverReplaceAnInputUnderAnyName) {
    const fs::path input = write("in.csv", "marks");
    fs::create_symlink("in.csv", folder / "soft.csv");
    fs::create_hard_link(input, folder / "hard.csv");
    fs::create_directory_symlink(".", folder / "here");
    for (const char* name : {"in.csv", "./in.csv", "soft.csv", "hard.csv", "here/in.csv"})
        EXPECT_TRUE(has(refusalOf(folder / name, app::csvKind(), {"", input}), "the input"))
            << name;
    EXPECT_TRUE(has(refusalOf(input, app::csvKind(), {folder / "soft.csv"}), "the input"));
    EXPECT_TRUE(
        has(refusalOf(folder / "here/new.csv", app::csvKind(), {folder / "new.csv"}), "the input"));
    EXPECT_EQ(refusalOf(write("other.csv", "marks"), app::csvKind(), {"", input}), "");
}

TEST_F(OutputFiles, ReplaceOnlyTheirOwnKind) {
    const fs::path source = write("a.cu", "int main() {}");
    fs::create_symlink("a.cu", folder / "link.csv");
    for (const app::FileKind& kind : {app::csvKind(), app::plotKind(), app::profilePageKind()}) {
        EXPECT_TRUE(has(refusalOf(source, kind), "not " + kind.name));
        EXPECT_TRUE(has(refusalOf(folder / "link.csv", kind), "not " + kind.name));
        EXPECT_EQ(refusalOf(write("empty", ""), kind), "");
        EXPECT_EQ(refusalOf(folder / "new", kind), "");
    }
    EXPECT_NE(
        refusalOf(write("mine.html", "<!DOCTYPE html><title>Me</title>"), app::profilePageKind()),
        "");
    for (const char* plot : {"bandwidthTest/rates.svg", "streams/timeline.svg"}) {
        const std::string saved =
            app::readFile(fs::path(PRIMER_SOURCE_DIR) / "samples" / plot, 1 << 20);
        EXPECT_EQ(refusalOf(write("plot.svg", saved), app::plotKind()), "");
    }
}

TEST_F(OutputFiles, KeepTheirModeAndRespectReadOnly) {
    const fs::path file = write("a.csv", "old");
    fs::permissions(file, fs::perms::owner_all);
    write("a.csv", "new");
    EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all);

    fs::permissions(file, fs::perms::owner_read);
    EXPECT_TRUE(has(refusalOf(file, app::csvKind()), "read-only"));
    EXPECT_THROW(write("a.csv", "newer"), std::system_error);
    EXPECT_EQ(read("a.csv"), "new");
}

TEST_F(OutputFiles, StayWholeWhenRoomRunsOutEvenInALockedFolder) {
    const fs::path file = write("a", "old text");
    fs::permissions(file, fs::perms::all);
    for (const unsigned mode : {0777U, 0555U}) {
        fs::permissions(folder.path(), static_cast<fs::perms>(mode));
        EXPECT_EXIT(exitAfterRunningOutOfRoom(file), testing::ExitedWithCode(EFBIG), "");
        EXPECT_EQ(read("a"), "old text");
        EXPECT_EQ(fileCount(), 1);
    }
    for (const char* text : {"a longer text", "short"}) {
        EXPECT_EXIT(exitAfterWriting(file, text), testing::ExitedWithCode(0), "");
        EXPECT_EQ(read("a"), text);
    }
    fs::permissions(folder.path(), fs::perms::owner_all);
}

}  // namespace
}  // namespace primer::test
