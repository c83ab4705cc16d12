// cmake/get-packages, with the real apt and dpkg, and a repository of tiny packages in a folder.
#include "fake_machine.hpp"

namespace primer::test {
namespace {

class GetPackages : public FakeMachine {
protected:
    void SetUp() override {
        if (support::findOnPath("apt-get").empty()) GTEST_SKIP() << "apt is not installed";
        addPackage("libcli11-dev", "usr/include/CLI/CLI.hpp");
        write("repository/Packages", index_);
        write("etc/sources.list", "deb [trusted=yes] copy:" + pathOf("repository") + " ./\n");
        setVariable("APT_CONFIG",
                    write("apt.conf", "Dir::Etc \"" + pathOf("etc") + "\";\nDir::State::status \"" +
                                          write("dpkg/status", "") + "\";\n"));
        setVariable("DPKG_ADMINDIR", pathOf("dpkg"));
        setVariable("PATH", pathOf("bin") + ":" + support::environmentVariable("PATH"));
        writeScript("bin/id", "[ $1 = -u ] && echo 1000 || echo students");
        // As at a university: sudo is there, and would ask for a password that does not help.
        writeScript("bin/sudo", "[ $1 = -n ] || echo password: >&2; exit 1");
    }

    std::string getPackages(const Arguments& packages) const {
        Arguments command{PRIMER_SOURCE_DIR "/cmake/get-packages", pathOf("my packages")};
        command.insert(command.end(), packages.begin(), packages.end());
        const support::Outcome outcome = support::run({command});
        EXPECT_EQ(outcome.code, 0) << outcome.err;
        return outcome.out + outcome.err;
    }

private:
    void addPackage(const std::string& name, const std::string& file) {
        const std::string control = "Package: " + name + "\nVersion: 1\nArchitecture: all\n";
        write(name + "/DEBIAN/control", control);
        write(name + "/" + file, name);
        const std::string archive = write("repository/" + name + ".deb", "");
        support::run({{"dpkg-deb", "--nocheck", "-Znone", "--build", pathOf(name), archive}});
        index_ += control + "Filename: " + name +
                  ".deb\nSize: " + std::to_string(fs::file_size(archive)) +
                  "\nSHA256: " + support::run({{"sha256sum", archive}}).out.substr(0, 64) + "\n\n";
    }

    std::string index_;
};

TEST_F(GetPackages, UnpacksALibraryOnceForAUserWhoMayNotUseSudo) {
    const std::string said = getPackages({"libstb-dev", "libcli11-dev", "clang"});
    EXPECT_TRUE(fs::exists(pathOf("my packages/usr/include/CLI/CLI.hpp"))) << said;
    EXPECT_TRUE(has(said, "Continuing without libstb-dev."));
    EXPECT_TRUE(has(said, "Continuing without clang, because"));
    EXPECT_EQ(countOf(said, "password"), 0U);

    EXPECT_EQ(getPackages({"libcli11-dev"}), "");
}

TEST_F(GetPackages, InstallsForAUserWhoMayUseSudo) {
    writeScript("bin/sudo", "echo sudo \"$@\" >&2");
    EXPECT_TRUE(has(getPackages({"libcli11-dev"}), "--no-install-recommends libcli11-dev"));
    EXPECT_FALSE(fs::exists(pathOf("my packages")));
}

}  // namespace
}  // namespace primer::test
