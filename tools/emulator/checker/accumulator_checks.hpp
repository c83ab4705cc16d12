// Whether a wgmma's accumulator is left alone until it has been waited for, and fenced before the
// next. The compiler copies an accumulator between registers and local memory as it likes, so what
// is known of a value follows it through such moves.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "checker/checks.hpp"
#include "engine/addresses.hpp"
#include "engine/warp.hpp"

namespace primer::emulator {

class AccumulatorChecks final : public WarpCheck {
public:
    void launchBegan(const Running& current) override {
        const auto isWgmma = [](const ptx::Instruction& each) {
            return each.opcode->name == "wgmma";
        };
        const auto [answer, isNew] = usesWgmma_.try_emplace(current.grid->kernel, false);
        for (const auto& [address, function] : current.grid->kernel->program->functions) {
            const std::vector<ptx::Instruction>& all = function.instructions;
            answer->second |= isNew && std::any_of(all.begin(), all.end(), isWgmma);
        }
        isWatching_ = answer->second;
    }

    bool wantsEveryInstruction() const override { return isWatching_; }

    void blockBegan() override {
        if (isWatching_)
            warps_.assign(volumeOf(running_->grid->cluster) * running_->grid->warpsPerBlock(), {});
    }

    void executing(const ptx::Instruction& instruction, Lanes lanes) override {
        if (!isWatching_) return;
        const ptx::Opcode& opcode = *instruction.opcode;
        const std::string_view name = opcode.name;
        const size_t count = instruction.operands.size();
        const size_t firstSource = instruction.destinations;
        Values& values = warps_[running_->warpInCluster()];
        const Frame& frame = currentWarp->frame();
        Value* const registers = values.registersOf(frame);
        Value constant;
        const auto valueOf = [&](size_t i) -> Value& {
            const ptx::Operand& operand = instruction.operands[i];
            return operand.isRegister() ? registers[operand.place / sizeof(Frame::Register)]
                                        : constant;
        };

        if (const std::optional<size_t> word = localWordOf(instruction, lanes)) {
            const size_t bytes = opcode.types[0].bytes();
            for (size_t i = 0; i + 1 < count; ++i) {
                Value& inMemory = grownTo(values.inLocalMemory, *word + i * bytes / 4);
                firstSource > 0 ? valueOf(i) = inMemory : inMemory = valueOf(i + 1);
            }
        } else if (name == "mov") {
            const Value moved = valueOf(firstSource);
            for (size_t i = 0; i < firstSource; ++i) valueOf(i) = moved;
        } else if (name != "wgmma") {
            for (size_t i = firstSource; i < count; ++i) requireFinished(values, valueOf(i));
            for (size_t i = 0; i < firstSource; ++i) valueOf(i) = {nullptr, 0, values.fences + 1};
        } else if (firstSource > 0) {
            for (size_t i = 2 * firstSource; i < count; ++i) requireFinished(values, valueOf(i));
            for (size_t i = 0; i < firstSource; ++i) {
                if (valueOf(i).fences > values.fences) reportUnfenced(instruction.site);
                valueOf(i) = {instruction.site, values.committed + 1, 0};
            }
        } else if (opcode.has("wait_group")) {
            const size_t left = currentWarp->step().bits(0, firstLane(lanes));
            values.finished =
                std::max(values.finished, values.committed - std::min(left, values.committed));
        } else {
            ++(opcode.has("fence") ? values.fences : values.committed);
        }
    }

private:
    // The wgmma that made a value, and how many groups or fences must have passed before its use.
    struct Value {
        Site site = nullptr;
        size_t groups = 0;
        size_t fences = 1;
    };

    // A warp's.
    struct Values {
        Value* registersOf(const Frame& frame) {
            std::vector<Value>& all = grownTo(inRegisters, frame.depth);
            grownTo(all, frame.storage.size());
            return all.data();
        }

        std::vector<std::vector<Value>> inRegisters;  // by the depth of the call
        std::vector<Value> inLocalMemory;             // by word
        size_t committed = 0;
        size_t finished = 0;
        size_t fences = 0;
    };

    template <typename T>
    static T& grownTo(std::vector<T>& all, size_t index) {
        if (index >= all.size()) all.resize(index + 1);
        return all[index];
    }

    // None unless it is a load or a store within the thread's local memory.
    static std::optional<size_t> localWordOf(const ptx::Instruction& access, Lanes lanes) {
        const std::string_view name = access.opcode->name;
        if (name != "ld" && name != "st") return std::nullopt;
        const uint64_t address =
            currentWarp->step().bits(access.destinations, firstLane(lanes)) + access.offset;
        if (!isInLocalWindow(address) && !access.opcode->has("local")) return std::nullopt;
        const size_t offset = LocalTags::split(address & ~kLocalWindow).offset - kFirstLocalAddress;
        if (offset >= currentWarp->local.size()) return std::nullopt;
        return offset / 4;
    }

    void requireFinished(const Values& values, const Value& value) const {
        if (value.groups <= values.finished) return;
        const Site site = currentWarp->step().site();
        if (!faults::isFirst(site)) return;
        report({FaultId::WgmmaNotAwaited,
                callersFrom(site),
                {"It uses the accumulator of the wgmma at " + lineOf(value.site) +
                     (value.groups > values.committed ? ", which has not even been committed."
                                                      : ", whose group has not been waited for."),
                 "nvcc may hide this by adding a wait after every wgmma, which is slow."},
                "call wgmma.commit_group, and then wgmma.wait_group with a count that covers it: 0 "
                "for the newest group.",
                *running_});
    }

    void reportUnfenced(Site site) const {
        if (!faults::isFirst(site)) return;
        report({FaultId::MissingWgmmaFence,
                callersFrom(site),
                {"The thread has set the accumulator, and no wgmma.fence has come since. So the "
                 "wgmma may start from an older value."},
                "put wgmma.fence before the first wgmma, and after each change to the accumulator.",
                *running_});
    }

    std::unordered_map<const Kernel*, bool> usesWgmma_;
    bool isWatching_ = false;
    std::vector<Values> warps_;
};

}  // namespace primer::emulator
