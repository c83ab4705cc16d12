// cmake/PrimerConda.cmake, with a channel of one tiny package in a folder.
#include "fake_machine.hpp"

namespace primer::test {
namespace {

class CondaPackages : public FakeMachine {
protected:
    CondaPackages() {
        write("made/bin/wanted", "a program");
        write("made/bin/other", "another");
        write("made/info/licenses/LICENSE", "its terms");
        const std::string package = write("channel/linux-64/tool-1.conda", "");
        pack({"pkg-tool-1.tar.zst", "--zstd", "bin"});
        pack({"info-tool-1.tar.zst", "--zstd", "info"});
        pack({package, "--format=zip", "pkg-tool-1.tar.zst", "info-tool-1.tar.zst"});
        hash_ = support::run({{"sha256sum", package}}).out.substr(0, 64);
    }

    support::Outcome unpack(const std::string& name, const std::string& hash) const {
        const std::string script =
            write("get.cmake",
                  "cmake_minimum_required(VERSION 3.22)\n"
                  "include([[" PRIMER_SOURCE_DIR
                  "/cmake/PrimerConda.cmake]])\n"
                  "primer_unpack_conda_packages([[" +
                      pathOf("my packages/tool") + "]] PATTERNS bin/want* PACKAGES " + name + " " +
                      hash + ")\n");
        return support::run(
            {{PRIMER_CMAKE, "-DPRIMER_CONDA_FORGE=file://" + pathOf("channel"), "-P", script}});
    }

    std::string hash_;

private:
    void pack(Arguments arguments) const {
        arguments.insert(arguments.begin(), {PRIMER_CMAKE, "-E", "tar", "cf"});
        EXPECT_TRUE(support::run({arguments, {}, pathOf("made")}).succeeded());
    }
};

TEST_F(CondaPackages, KeepsTheWantedFilesAndTheLicenceAndDownloadsOnce) {
    EXPECT_TRUE(has(unpack("tool-1", hash_).out, "Downloading"));
    EXPECT_TRUE(fs::exists(pathOf("my packages/tool/bin/wanted")));
    EXPECT_TRUE(fs::exists(pathOf("my packages/tool/licenses/tool-1/LICENSE")));
    EXPECT_FALSE(fs::exists(pathOf("my packages/tool/bin/other")));

    fs::remove_all(pathOf("channel"));
    EXPECT_TRUE(unpack("tool-1", hash_).succeeded());
}

TEST_F(CondaPackages, KeepsNothingOfAFailedDownloadAndTriesAgain) {
    EXPECT_TRUE(has(unpack("tool-1", std::string(64, '0')).err, "SHA-256"));
    EXPECT_TRUE(has(unpack("tool-2", hash_).err, "docs/install.md"));
    EXPECT_FALSE(fs::exists(pathOf("my packages/tool")));

    EXPECT_TRUE(unpack("tool-1", hash_).succeeded());
    EXPECT_TRUE(fs::exists(pathOf("my packages/tool/bin/wanted")));
}

}  // namespace
}  // namespace primer::test
