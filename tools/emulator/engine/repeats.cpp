#include "engine/repeats.hpp"

#include <algorithm>

#include "model/device.hpp"
#include "model/memory.hpp"
#include "model/observer.hpp"
#include "model/settings.hpp"
#include "ptx/program.hpp"

namespace primer::emulator {
namespace {

constexpr size_t kMostRemembered = 32;

// Whether all that it does follows from registers and from the regions that keepWindow() notes.
bool isRepeatable(const ptx::Instruction& instruction) {
    const ptx::Opcode& opcode = *instruction.opcode;
    switch (ptx::lookUp(opcode.text).form->cost) {
    case ptx::Cost::Memory:
        return opcode.isOneOf(
                   {"ld", "ldu", "st", "prefetch", "ldmatrix", "stmatrix", "wmma", "cp"}) ||
               (opcode.isOneOf({"atom", "red"}) && opcode.has("shared"));
    case ptx::Cost::Control:  // such as printf and malloc
        return instruction.flow != ptx::Flow::Next || opcode.isOneOf({"trap", "__assertfail"});
    default:
        return opcode.name.rfind("%clock", 0) != 0 && opcode.name.rfind("%globaltimer", 0) != 0;
    }
}

bool isRepeatable(const ptx::Program& program) {
    const auto [known, isNew] =
        lasting<std::map<const ptx::Program*, bool>>().try_emplace(&program, true);
    if (!isNew) return known->second;
    for (const auto& [address, function] : program.functions) {
        for (const ptx::Instruction& each : function.instructions)
            known->second = known->second && isRepeatable(each);
    }
    return known->second;
}

// Observers and debuggers want to see every launch, and a shuffle gives each another order.
bool mayBeSkipped(const Grid& grid) {
    return !isObserved() && !isBeingDebugged() && !settings().shuffleSeed &&
           isRepeatable(*grid.kernel->program);
}

bool areSame(dim3 a, dim3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool areSame(const Grid& a, const Grid& b) {
    return a.kernel == b.kernel && areSame(a.blocks, b.blocks) && areSame(a.threads, b.threads) &&
           areSame(a.cluster, b.cluster) && a.dynamicSharedBytes == b.dynamicSharedBytes &&
           a.isCooperative == b.isCooperative &&
           std::memcmp(a.arguments.data(), b.arguments.data(), a.arguments.size()) == 0;
}

}  // namespace

std::deque<Repeats::Earlier>::iterator Repeats::stillValid(const Operation& launch) {
    const int device = launch.stream.device;
    return std::find_if(earlier_.begin(), earlier_.end(), [&](const Earlier& each) {
        const auto isAsItWasLeft = [&](const Region* region) {
            return region->writtenBy <= each.launch.serial;
        };
        return areSame(std::get<Grid>(each.launch.work), std::get<Grid>(launch.work)) &&
               each.launch.stream.device == device && each.releases == memory().releases &&
               each.stackLimit == machine().devices[device].limits[cudaLimitStackSize] &&
               std::all_of(each.regions.begin(), each.regions.end(), isAsItWasLeft);
    });
}

// Many kernels read back what they have just written. To tell those from updates in place, the
// first repeat runs, and its regions are compared with copies.
bool Repeats::isRepeat(const Operation& launch) {
    repeated_.reset();
    before_.clear();
    if (!mayBeSkipped(std::get<Grid>(launch.work))) earlier_.clear();  // it may write anywhere
    const auto same = stillValid(launch);
    if (same == earlier_.end()) return false;
    if (same->updates == Earlier::Updates::ChangeNothing) return true;
    repeated_ = std::move(*same);
    earlier_.erase(same);
    if (repeated_->updates == Earlier::Updates::ChangeSomething) return false;
    for (const Region* region : repeated_->updated)
        before_.emplace_back(region->start, AddressSpace::mappedBytes(*region));
    return false;
}

void Repeats::launchEnded(const LaunchState& launch) {
    const std::vector<std::string> before = std::exchange(before_, {});
    if (launch.error != cudaSuccess || !mayBeSkipped(launch.grid)) return;
    using Updates = Earlier::Updates;
    const uint64_t serial = launch.operation.serial;
    Earlier now{launch.operation, launch.stackLimit, memory().releases, launch.regions, {},
                Updates::Unknown};
    for (Region* region : now.regions) {
        const bool isDevicesOwn = region->origin == Region::Origin::Allocation ||
                                  region->origin == Region::Origin::Variable;
        if (!isDevicesOwn || region->isVisibleToHost()) return;  // the host may write it unseen
        if (region->readBy == serial && region->writtenBy == serial) now.updated.push_back(region);
    }
    const auto isCopy = [](const std::string& copy, const Region* region) {
        return std::memcmp(copy.data(), region->start, copy.size()) == 0;
    };
    if (now.updated.empty() || (repeated_ && repeated_->updated == now.updated &&
                                std::equal(before.begin(), before.end(), now.updated.begin(),
                                           now.updated.end(), isCopy))) {
        now.updates = Updates::ChangeNothing;
    } else if (repeated_) {
        now.updates = Updates::ChangeSomething;
    }
    earlier_.push_front(std::move(now));
    if (earlier_.size() > kMostRemembered) earlier_.pop_back();
}

void Repeats::ran(const Operation& operation) {
    const auto wrote = [&](const Rows& rows) {
        if (Region* region = memory().find(rows.start)) region->writtenBy = operation.serial;
    };
    if (const auto* copy = std::get_if<Copy>(&operation.work)) wrote(copy->to);
    if (const auto* fill = std::get_if<Fill>(&operation.work)) wrote(fill->to);
    if (std::holds_alternative<Routine>(operation.work)) earlier_.clear();
}

}  // namespace primer::emulator
