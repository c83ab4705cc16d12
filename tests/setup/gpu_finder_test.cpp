#include <unistd.h>

#include "fake_machine.hpp"
#include "gpu_finder/device_nodes.hpp"
#include "gpu_finder/toolkits.hpp"

namespace primer::test {
namespace {

class GpuFinder : public FakeMachine {
protected:
    void addNodes(const Arguments& names) const {
        for (const std::string& name : names) write("dev/" + name, "");
    }

    Arguments namesOf(const std::vector<fs::path>& nodes) const {
        Arguments names;
        for (const fs::path& node : nodes) names.push_back(node.lexically_relative(pathOf("dev")));
        return names;
    }
};

TEST_F(GpuFinder, IncludesAJetsonsRenderNodes) {
    addNodes({"dri/card0", "dri/renderD128", "nvgpu/igpu0/ctrl", "nvgpu/igpu0/dbg", "nvhost-gpu",
              "nvmap", "nvme0"});
    EXPECT_EQ(namesOf(gpu_finder::requiredNodes(pathOf("dev"))),
              (Arguments{"dri/renderD128", "nvgpu/igpu0/ctrl", "nvmap"}));
    EXPECT_EQ(namesOf(gpu_finder::sandboxNodes(pathOf("dev"))),
              (Arguments{"dri/renderD128", "nvgpu", "nvhost-gpu", "nvmap"}));
}

TEST_F(GpuFinder, LeavesAPcsRenderNodesOut) {
    addNodes({"dri/renderD128", "nvidia-modeset", "nvidia0", "nvidiactl"});
    EXPECT_EQ(namesOf(gpu_finder::requiredNodes(pathOf("dev"))),
              (Arguments{"nvidia0", "nvidiactl"}));
    EXPECT_EQ(namesOf(gpu_finder::sandboxNodes(pathOf("dev"))),
              (Arguments{"nvidia-modeset", "nvidia0", "nvidiactl"}));
}

TEST_F(GpuFinder, AsksForAGroupOnlyWhereANodeNeedsIt) {
    const std::string node = write("dev/nvmap", "");
    const gid_t group = geteuid() == 0 ? 4321 : getegid();
    ASSERT_EQ(chown(node.c_str(), geteuid(), group), 0);
    fs::permissions(node, fs::perms(0660));
    EXPECT_EQ(gpu_finder::groupsNeededFor({node}), std::set<gid_t>{group});
    fs::permissions(node, fs::perms(0666));
    EXPECT_TRUE(gpu_finder::groupsNeededFor({node}).empty());
}

TEST_F(GpuFinder, CompilesWithTheFlagsInCudacxxAndOnlyAnArchThatNvccAccepts) {
    const std::string nvcc = writeNvcc("toolkit", 86);
    setVariable("CUDACXX", nvcc + " -allow-unsupported-compiler");
    const gpu_finder::Toolkit toolkit = gpu_finder::findToolkits().at(0);
    EXPECT_EQ(toolkit.version, 12040);
    EXPECT_EQ(toolkit.chosenBy, "CUDACXX");
    EXPECT_EQ(nvccFor(toolkit, {"RTX 3060", 86, 1}),
              (Arguments{nvcc, "-allow-unsupported-compiler", "-arch=sm_86"}));
    EXPECT_EQ(nvccFor(toolkit, {"RTX 5090", 120, 1}),
              (Arguments{nvcc, "-allow-unsupported-compiler"}));
}

}  // namespace
}  // namespace primer::test
