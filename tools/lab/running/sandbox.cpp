#include "lab/running/sandbox.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "app/text.hpp"
#include "lab/running/usage.hpp"
#include "support/installation.hpp"

namespace primer::lab {
namespace {

using Words = std::vector<std::string>;

constexpr uid_t kNobody = 65534;

void append(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

bool liesWithin(const fs::path& path, const fs::path& folder) {
    return app::startsWith(path.string() + "/", folder.string() + "/");
}

fs::path findCompiler() {
    const fs::path compiler = support::hostCompiler();
    if (compiler.has_parent_path()) return fs::absolute(compiler);
    const std::vector<fs::path> found = support::findOnPath(compiler);
    if (found.empty()) throw std::runtime_error("no C++ compiler was found: sudo apt install g++");
    return fs::absolute(found.front());
}

// Not the whole prefix, which may be a home folder, and whose share/ and src/ may hold answers.
void addToolchain(std::vector<fs::path>& visible, const fs::path& prefix) {
    for (const char* folder : {"bin", "sbin", "lib", "lib64", "libexec", "include", "nvvm",
                               "targets", "compute-sanitizer", "x86_64-conda-linux-gnu"}) {
        visible.push_back(prefix / folder);
    }
}

std::vector<fs::path> visibleTo(const Job& job, const fs::path& compiler) {
    std::vector<fs::path> visible{"/etc/alternatives", "/etc/ld.so.cache"};
    addToolchain(visible, "/");
    addToolchain(visible, "/usr");
    addToolchain(visible, compiler.parent_path().parent_path());
    if (const std::optional<fs::path> clang = support::findClang())
        addToolchain(visible, clang->parent_path().parent_path());
    visible.insert(visible.end(), {cpuNvcc(), support::emulatorFolder(), headerFolder()});
    if (job.gpu != nullptr) {
        addToolchain(visible, job.gpu->toolkitFolder);
        visible.insert(visible.end(), {job.gpu->driverFolder, "/etc/nvcc.profile", "/sys"});
    }
    // What lies in a visible folder needs no mount, and a link there cannot take one.
    std::vector<fs::path> mounts;
    for (const fs::path& path : visible) {
        const auto covers = [&](const fs::path& mount) { return liesWithin(path, mount); };
        if (fs::exists(path) && std::none_of(mounts.begin(), mounts.end(), covers))
            mounts.push_back(path);
    }
    return mounts;
}

Words gpuMounts(const Gpu& gpu) {
    Words flags{"--tmpfs", "/tmp"};  // for compute-sanitizer
    for (const fs::path& node : gpu.nodes) append(flags, {"--dev-bind", node, node});
    return flags;
}

// setpriv's flag for the groups of the user nobody, who gets only those that the GPU needs.
std::string groupsFlag(const Job& job) {
    if (job.gpu == nullptr || job.gpu->groups.empty()) return "--clear-groups";
    Words groups;
    for (const gid_t group : job.gpu->groups) groups.push_back(std::to_string(group));
    return "--groups=" + app::join(groups, ",");
}

// A full disk, a sandbox that would not start, or a kill from outside.
bool mayBeTheMachine(const Ending& ending) {
    if (ending.succeeded() || ending.overrun != Ending::Overrun::None) return false;
    const auto isSaid = [&](const char* sign) { return app::contains(ending.err, sign); };
    const std::array signs{"bwrap: ", "No space left on device", "Disk quota exceeded",
                           "signal terminated program", "harness: cannot write"};
    return ending.code == 128 + SIGKILL || ending.code == 128 + SIGTERM ||
           std::any_of(signs.begin(), signs.end(), isSaid);
}

}  // namespace

fs::path cpuNvcc() {
    return support::prefix() / "bin/cpu-nvcc";
}

fs::path headerFolder() {
    return fs::canonical(support::shareFolder() / "common/include");
}

Sandbox::Sandbox(Isolation isolation, std::vector<fs::path> secrets)
    : isolation_(isolation),
      secrets_(std::move(secrets)),
      compiler_(findCompiler()),
      becomesNobody_(isolation != Isolation::None && geteuid() == 0) {
    if (!fs::exists(cpuNvcc())) {
        throw std::runtime_error(
            "labs are checked with cpu-nvcc, which this build lacks. It needs Boost.Context. "
            "Run ./quickstart lab to get that library and build again.");
    }
    if (becomesNobody_ && !whyItFails()) return;
    becomesNobody_ = false;
    if (isolation != Isolation::Bubblewrap) return;
    if (const std::optional<std::string> why = whyItFails()) {
        throw std::runtime_error(
            "bubblewrap cannot run here, so submissions would not be isolated: " + *why +
            "\n  Install it (sudo apt install bubblewrap), or see docs/sandbox.md. To run "
            "submissions without it, give --no-sandbox.");
    }
}

std::optional<std::string> Sandbox::whyItFails() const {
    const WorkFolder folder;
    folder.write("empty.cpp", "");
    const Job job{{cpuNvcc(), "-c", "empty.cpp", "-o", "build/empty.o"},
                  kCompileBudget,
                  {{"TMPDIR", folder.path() / WorkFolder::kBuild}},
                  {WorkFolder::kBuild}};
    try {
        const Ending ending = start(job, folder.path());
        if (ending.succeeded()) return std::nullopt;
        return app::trimmed(ending.err);
    } catch (const std::system_error& error) {
        return error.what();
    }
}

Words Sandbox::bubblewrapFor(const Job& job, const fs::path& folder) const {
    Words words{"bwrap", "--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-uts"};
    append(words, {"--new-session", "--die-with-parent", "--cap-drop", "ALL"});
    append(words, becomesNobody_ ? Words{"--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"}
                                 : Words{"--unshare-user"});
    append(words, {"--proc", "/proc", "--dev", "/dev"});
    append(words, job.gpu != nullptr ? gpuMounts(*job.gpu) : Words{"--remount-ro", "/dev"});
    for (const fs::path& mount : visibleTo(job, compiler_)) {
        append(words, {"--ro-bind", mount, mount});
        const fs::path real = fs::canonical(mount);
        for (const fs::path& secret : secrets_) {
            if (!liesWithin(secret, real)) continue;
            const std::string inside =
                mount.string() + secret.string().substr(real.string().size());
            append(words, {"--tmpfs", inside, "--remount-ro", inside});
        }
    }
    append(words, {"--ro-bind", folder, folder});
    for (const std::string& name : job.writable)
        append(words, {"--bind", folder / name, folder / name});
    append(words, {"--remount-ro", "/", "--chdir", folder});
    return words;
}

Words Sandbox::commandFor(const Job& job, const fs::path& folder) const {
    Words words{"env"};
    if (isolation_ != Isolation::None) {
        words.emplace_back("-i");
        for (const char* name : {"PATH", "LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES"}) {
            if (std::getenv(name) != nullptr)
                words.push_back(name + ("=" + support::environmentVariable(name)));
        }
    }
    // Messages are read by lab, so they must not be translated.
    append(words, {"LC_ALL=C", "PRIMER_CXX=" + compiler_.string()});
    if (const std::optional<fs::path> clang = support::findClang())
        words.push_back("PRIMER_CLANG=" + clang->string());
    for (const auto& [name, value] : job.environment) words.push_back(name + "=" + value);
    append(words, {"nice"});  // so that lab gets its turn to look at a program that floods the CPU
    if (isolation_ == Isolation::Bubblewrap) append(words, bubblewrapFor(job, folder));
    if (becomesNobody_) {
        const std::string id = std::to_string(kNobody);
        append(words, {"setpriv", "--reuid", id, "--regid", id, groupsFlag(job), "--inh-caps=-all",
                       "--no-new-privs"});
    }
    append(words, job.arguments);
    return words;
}

Ending Sandbox::start(const Job& job, const fs::path& folder) const {
    if (becomesNobody_) {
        if (isolation_ != Isolation::Bubblewrap)
            fs::permissions(folder.parent_path(), fs::perms::others_exec, fs::perm_options::add);
        for (const std::string& name : job.writable) {
            if (lchown((folder / name).c_str(), kNobody, kNobody) != 0)
                throw std::system_error(errno, std::generic_category(),
                                        "cannot give files to the user nobody");
        }
    }
    return runWithin(job.budget, {commandFor(job, folder), {}, folder});
}

// A job that is within its budget, and is still cut short, has not had a fair chance.
Ending Sandbox::startUntilFair(const Job& job, const fs::path& folder) const {
    constexpr int kAttempts = 2;
    for (int attempt = 1;; ++attempt) {
        const uint64_t killsBefore = outOfMemoryKills();
        Ending ending = start(job, folder);
        const bool wasStarved = ending.overrun == Ending::Overrun::Clock;
        const bool wasKilled = mayBeTheMachine(ending) && outOfMemoryKills() > killsBefore;
        if (!wasStarved && !wasKilled) return ending;
        if (attempt == kAttempts) {
            throw std::runtime_error(
                wasStarved ? "the machine was too busy to run it, or the program was paused"
                           : "the machine ran out of memory");
        }
    }
}

Ending Sandbox::run(const Job& job, const WorkFolder& folder) const {
    Ending ending = startUntilFair(job, folder.path());
    if (!mayBeTheMachine(ending)) return ending;
    // Such trouble must not become a student's zero. But a submission can give the same signs,
    // so they count only if a job of our own fails too.
    constexpr size_t kRoomNeeded = 8 << 20;
    WorkFolder().write("room", std::string(kRoomNeeded, ' '));
    if (const std::optional<std::string> why = whyItFails())
        throw std::runtime_error("the machine could not run it: " + *why);
    return startUntilFair(job, folder.path());
}

}  // namespace primer::lab
