#include "lab/running/sandbox.hpp"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "app/text.hpp"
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
    visible.insert(visible.end(),
                   {cpuNvcc(), support::emulatorFolder(), headerFolder(), harnessLibrary()});
    // In a build folder, the emulator's clang and CCCL are links to other places.
    visible.push_back(fs::weakly_canonical(support::emulatorFolder() / "cccl"));
    addToolchain(visible, support::requireClang().parent_path().parent_path());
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

// Bubblewrap takes the network away. Without it, a seccomp filter refuses to make any socket, but
// for a local one that a GPU's driver needs. Returns whether the kernel has taken the filter.
bool forbidSockets(bool allowsLocal) {
#if defined(__x86_64__)
    constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
    constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
    constexpr uint32_t kArchitecture = 0;
#endif
    constexpr uint32_t kIoUringSetup = 425;  // a ring can make sockets too
    constexpr uint32_t kFirstX32Call = 0x40000000;
    // A jump gives the lines to skip if its test holds, and those to skip if it does not.
    std::array<sock_filter, 10> filter{{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, kArchitecture, 0, 6),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JGE, kFirstX32Call, 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, kIoUringSetup, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_socket, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, AF_UNIX, allowsLocal, 0),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    }};
    const sock_fprog program{filter.size(), filter.data()};
    return kArchitecture != 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace

Job compileJob(const Words& command, const WorkFolder& folder) {
    const std::string build = WorkFolder::kBuild;
    return {command, kCompileBudget, {{"TMPDIR", folder.path() / build}}, {build}};
}

fs::path cpuNvcc() {
    return support::prefix() / "bin/cpu-nvcc";
}

fs::path harnessLibrary() {
    return support::prefix() / "lib/cuda-primer/lab/libprimer_lab_harness.a";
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
            "labs are checked with cpu-nvcc, which this build lacks. Run ./quickstart lab, which "
            "gets the clang that it needs and builds again.");
    }
    support::requireClang();
    if (!becomesNobody_ && isolation != Isolation::Bubblewrap) return;
    std::optional<std::string> why = whyItFails();
    if (!why) return;
    if (const std::optional<std::string> anywhere = Sandbox(Isolation::None, {}).whyItFails())
        throw std::runtime_error("the compiler does not work: " + *anywhere);
    if (isolation == Isolation::Nobody)
        throw std::runtime_error("submissions cannot be run as the user nobody: " + *why);
    if (std::exchange(becomesNobody_, false)) why = whyItFails();
    if (why) {
        throw std::runtime_error(
            "bubblewrap cannot run here, so submissions would not be isolated: " + *why +
            "\n  Install it (sudo apt install bubblewrap), or see docs/sandbox.md. To run "
            "submissions without it, give --no-sandbox.");
    }
}

// Builds a program that is known to be right. Throws if the machine is short of something.
std::optional<std::string> Sandbox::whyItFails() const {
    const WorkFolder folder;
    folder.write("trial.cu", "__global__ void kernel() {} int main() {}");
    const Job job = compileJob({cpuNvcc(), "trial.cu", "-o", kProduct}, folder);
    ShortageWatch watch(job, folder.path());
    std::string why;
    try {
        const Ending ending = start(job, folder, watch);
        if (ending.succeeded()) return std::nullopt;
        why = app::trimmed(ending.err);
    } catch (const std::system_error& error) {
        why = error.what();
    }
    if (const std::string shortage = watch.shortage(); !shortage.empty())
        throw std::runtime_error(shortage);
    return why;
}

// Without bubblewrap, only being another user keeps an answer away from the lab's own code.
bool Sandbox::runsAsNobody(const Job& job) const {
    return becomesNobody_ && (!job.isAuthors || isolation_ == Isolation::Bubblewrap);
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
    words.push_back("PRIMER_CLANG=" + support::requireClang().string());
    for (const auto& [name, value] : job.environment) words.push_back(name + "=" + value);
    append(words, {"nice"});  // so that lab gets its turn to look at a program that floods the CPU
    if (isolation_ == Isolation::Bubblewrap) append(words, bubblewrapFor(job, folder));
    if (runsAsNobody(job)) {
        const std::string id = std::to_string(kNobody);
        append(words, {"setpriv", "--reuid", id, "--regid", id, groupsFlag(job), "--inh-caps=-all",
                       "--no-new-privs"});
    }
    append(words, job.arguments);
    return words;
}

Ending Sandbox::start(const Job& job, const WorkFolder& folder, ShortageWatch& watch) const {
    if (runsAsNobody(job)) {
        if (isolation_ != Isolation::Bubblewrap)
            fs::permissions(folder.path().parent_path(), fs::perms::others_exec,
                            fs::perm_options::add);
        for (const std::string& name : job.writable) {
            if (lchown((folder.path() / name).c_str(), kNobody, kNobody) != 0)
                throw std::system_error(errno, std::generic_category(),
                                        "cannot give files to the user nobody");
        }
    }
    support::Command command{commandFor(job, folder.path()), {}, folder.path()};
    if (isolation_ == Isolation::Nobody || isolation_ == Isolation::Unprivileged) {
        // --no-sandbox is the last resort, so it must work on any kernel.
        command.prepare = [&] {
            return forbidSockets(job.gpu != nullptr) || isolation_ == Isolation::Unprivileged;
        };
    }
    Ending ending = runWithin(job.budget, command, [&] { watch.look(); });
    for (std::string* text : {&ending.out, &ending.err}) *text = folder.withShortNames(*text);
    return ending;
}

Ending Sandbox::run(const Job& job, const WorkFolder& folder) const {
    for (bool isSecondTry = false;; isSecondTry = true) {
        ShortageWatch watch(job, folder.path());
        Ending ending = start(job, folder, watch);
        const bool wasStarved = ending.overrun == Ending::Overrun::Clock;
        if (ending.succeeded() || (ending.overrun != Ending::Overrun::None && !wasStarved))
            return ending;
        const std::string trouble =
            wasStarved ? "the machine was too busy to run it, or the program was paused"
                       : watch.shortage();
        // A job that has written nothing may have been killed, or may never have started.
        if (trouble.empty() && watch.bytesWritten() > 0) return ending;
        if (!isSecondTry) continue;
        if (!trouble.empty()) throw std::runtime_error(trouble);
        if (const std::optional<std::string> why = whyItFails())
            throw std::runtime_error("the machine cannot build even an empty program: " + *why);
        return ending;
    }
}

}  // namespace primer::lab
