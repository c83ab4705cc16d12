#include "doctor/judge.hpp"

#include <functional>

#include "support/programs.hpp"

namespace primer::test {
namespace {

using doctor::Facts;

// A made-up desktop on which everything works. Each test breaks one thing.
Facts healthy() {
    Facts f;
    f.platform = {"x86_64", "ubuntu", "Ubuntu 24.04"};
    f.adapters = {{"0000:00:02.0", 0x8086, 0x4680, "i915"},
                  {"0000:01:00.0", 0x10de, 0x2504, "nvidia"}};
    f.moduleVersion = "550.120";
    f.nodes = {{"/dev/nvidia-uvm", true, "root"},
               {"/dev/nvidia0", true, "video"},
               {"/dev/nvidiactl", true, "video"}};
    f.driver = {"/usr/lib/libcuda.so.550.120", 12040, 0, false, {{"RTX 3060", 86, 1}}};
    f.toolkits = {{"/usr/bin/nvcc", true, 12000, 12, {50, 86}}};
    f.hostCompiler = {"g++", 12};
    f.trial = {true, true, true, false, 0, "0 ran"};
    return f;
}

Facts driverFails(int error) {
    Facts f = healthy();
    f.driver.error = error;
    f.driver.gpus.clear();
    f.trial = {};
    return f;
}

Facts noDriver() {
    Facts f = driverFails(0);
    f.driver = {};
    f.nodes.clear();
    return f;
}

Facts trialFails(bool compiled, int error, const std::string& output = "") {
    Facts f = healthy();
    f.trial = {true, compiled, false, false, error, output};
    return f;
}

void expectCause(Facts facts, const std::function<void(Facts&)>& change, const std::string& id,
                 const std::string& cure) {
    if (change) change(facts);
    const doctor::Diagnosis diagnosis = judge(doctor::factsFrom(toJson(facts)));
    const std::string text = textOf(diagnosis);
    ASSERT_NE(diagnosis.cause(), nullptr) << id;
    EXPECT_EQ(diagnosis.cause()->id, id) << text;
    EXPECT_TRUE(has(text, cure));
    EXPECT_EQ(countOf(text, "FAIL "), 1U) << text;
}

TEST(Doctor, PassesHealthyDesktopJetsonWslAndContainer) {
    std::vector<Facts> machines(4, healthy());
    machines[1].platform.jetson = machines[2].platform.wsl = machines[3].platform.container = true;
    machines[1].adapters = machines[3].adapters = {};
    machines[1].nodes = {{"/dev/nvmap", true, "video"}};
    machines[2].adapters = {{"5a1b:00:00.0", 0x1414, 0x008e, "dxgkrnl"}};
    machines[2].nodes = {{"/dev/dxg", true, "root"}};
    machines[2].driver.library = "/usr/lib/wsl/lib/libcuda.so.1";
    for (const Facts& machine : machines) EXPECT_TRUE(has(textOf(judge(machine)), "CUDA works"));
}

TEST(Doctor, FindsAMissingCardOrDriver) {
    expectCause(
        noDriver(), [](Facts& f) { f.adapters.pop_back(); }, "no-card", "./quickstart --cpu");
    expectCause(
        noDriver(), [](Facts& f) { f.adapters[1].driver = ""; }, "no-driver",
        "sudo ubuntu-drivers install");
    expectCause(
        noDriver(), [](Facts& f) { f.platform.container = true; }, "container-without-gpu",
        "--gpus all");
    expectCause(
        driverFails(100), [](Facts& f) { f.adapters[1].driver = ""; }, "module-not-loaded",
        "modprobe nvidia");
    for (const std::string holder : {"nouveau", "nova_core"}) {
        expectCause(
            noDriver(), [&](Facts& f) { f.adapters[1].driver = holder; }, "other-kernel-driver",
            "blacklist " + holder);
    }
}

TEST(Doctor, TellsTheCausesOfError100Apart) {
    expectCause(driverFails(100), {}, "no-gpu", "nvidia-smi");
    expectCause(
        driverFails(100), [](Facts& f) { f.visibleDevicesSet = true; }, "visible-devices",
        "unset CUDA_VISIBLE_DEVICES");
    expectCause(driverFails(100), [](Facts& f) { f.migEnabled = true; }, "mig", "mig -cgi");
    expectCause(
        driverFails(100), [](Facts& f) { f.platform.wsl = true; }, "wsl-linux-driver",
        "/usr/lib/wsl/lib");
    expectCause(
        driverFails(100), [](Facts& f) { f.nodes[1].accessible = false; }, "no-access",
        "usermod -aG video");
}

TEST(Doctor, FindsWhatIsWrongWithTheLibrary) {
    expectCause(
        driverFails(34), [](Facts& f) { f.visibleDevicesSet = true; }, "stub-library",
        "grep -v stubs");
    expectCause(driverFails(802), {}, "fabric-manager", "nvidia-fabricmanager-550");
    expectCause(driverFails(803), {}, "version-mismatch", "sudo reboot");
    expectCause(
        driverFails(804),
        [](Facts& f) { f.driver.library = "/usr/local/cuda/compat/libcuda.so.1"; },
        "compat-library", "grep -v compat");
    expectCause(driverFails(999), {}, "stale-uvm", "modprobe -r nvidia_uvm");
    expectCause(
        driverFails(999), [](Facts& f) { f.nodes.erase(f.nodes.begin()); }, "no-uvm",
        "nvidia-modprobe -u");
    expectCause(driverFails(0), [](Facts& f) { f.driver.hung = true; }, "driver-hangs", "dmesg");
}

TEST(Doctor, FindsWhatIsWrongWithTheToolchain) {
    expectCause(
        trialFails(false, 0), [](Facts& f) { f.toolkits.clear(); }, "no-toolkit",
        "cuda-toolkit-12-4");
    expectCause(
        healthy(),
        [](Facts& f) { f.toolkits[0] = {"/opt/my cuda/bin/nvcc", false, 12000, 12, {}}; },
        "toolkit-off-path", "export PATH='/opt/my cuda/bin':$PATH");
    Facts tooNew = trialFails(false, 0, "#error -- unsupported GNU version!");
    tooNew.hostCompiler.version = 13;
    expectCause(tooNew, {}, "compiler-too-new", "sudo apt install g++-12");
    expectCause(
        tooNew, [](Facts& f) { f.otherCompilers = {{"g++-13", 13}, {"g++-11", 11}}; },
        "compiler-too-new", "CUDAHOSTCXX=g++-11");
    expectCause(
        trialFails(false, 0, "bits/std_function.h:435: error"),
        [](Facts& f) { f.hostCompiler.version = 11; }, "system-headers", "g++-10");
    expectCause(trialFails(false, 0, "bits/mathcalls.h(79): error"), {}, "system-headers",
                "newer toolkit");
}

TEST(Doctor, FindsPartsThatDoNotSuitEachOther) {
    expectCause(
        trialFails(true, 35), [](Facts& f) { f.toolkits[0].version = 13000; }, "driver-too-old",
        "ubuntu-drivers");
    expectCause(
        trialFails(true, 209), [](Facts& f) { f.driver.gpus[0].capability = 35; },
        "toolkit-too-new", "cuda-toolkit-11-8");
    expectCause(
        trialFails(true, 209), [](Facts& f) { f.driver.gpus[0].capability = 21; }, "card-too-old",
        "older than CUDA 10.2");
    expectCause(trialFails(true, 209), {}, "no-code-for-gpu", "-arch=sm_86");
    expectCause(trialFails(true, 222), {}, "ptx-too-new", "-arch=sm_86");
}

TEST(Doctor, WarnsOfCardOrderAndOfPtxOnAMachineThatWorks) {
    Facts facts = healthy();
    facts.driver.gpus.push_back({"older", 75, 0});
    facts.toolkits[0].version = 12080;
    EXPECT_EQ(judge(facts).cause(), nullptr);
    EXPECT_TRUE(has(textOf(judge(facts)), "CUDA_DEVICE_ORDER=PCI_BUS_ID"));
    EXPECT_TRUE(has(textOf(judge(facts)), "error 222"));
}

}  // namespace
}  // namespace primer::test
