#include "native/trace.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "native/accesses.hpp"
#include "native/arithmetic.hpp"

namespace primer::emulator::native {
namespace {

using ptx::Instruction;

constexpr size_t kLongestTrace = 400;

// More values than this would not fit in the CPU's registers anyway.
constexpr size_t kMostHeldValues = 16;

#define PLAIN ".{v2|v4|}.{b8|b16|b32|b64|u8|u16|u32|u64|s8|s16|s32|s64|f32|f64}"
constexpr const char* kPlainAccess = "{ld|st}.{global|shared|const|}.{ca|cs|lu|wb|wt|}.{nc|}" PLAIN;
#undef PLAIN

bool canTranslate(const Instruction& instruction, const Sample& sample) {
    const ptx::Opcode& opcode = *instruction.opcode;
    if (ptx::matches(kPlainAccess, opcode))
        return sample.offsetsOf(instruction.destinations) != nullptr;
    if (opcode.name == "shfl") {
        const ptx::Operand* sources = &instruction.operands[instruction.destinations];
        return sample.alwaysActive == kAllLanes && sources[1].isNumber && sources[2].isNumber;
    }
    return opcode.name == "%tid" || opcode.name == "%ctaid" || ruleFor(instruction) != nullptr;
}

size_t usualTarget(const Sample& branch) {
    return branch.wentTogetherTo[1] > branch.wentTogetherTo[0] ? 1 : 0;
}

// It ends where other lanes often join it, since they could not enter in the middle.
Trace traceFrom(const Instruction* first, const Samples& samples) {
    Trace trace{{}, first};
    for (bool leadsOn = true; leadsOn && trace.instructions.size() < kLongestTrace;) {
        const auto found = samples.find(trace.end);
        if (found == samples.end()) break;
        const Instruction* next = trace.end + 1;
        const Sample& sample = found->second;
        if (trace.end->flow == ptx::Flow::Branch) {
            const uint64_t together = sample.wentTogetherTo[usualTarget(sample)];
            if (2 * together < sample.count) break;
            next = trace.end->targets[usualTarget(sample)];
            leadsOn = next > trace.end && samples.count(next) > 0 &&
                      samples.at(next).count <= together + together / 4 + 1;
        } else if (!canTranslate(*trace.end, sample)) {
            break;
        }
        trace.instructions.push_back(std::exchange(trace.end, next));
    }
    return trace;
}

// Whether some way from the instruction reads the register before it writes it.
bool isLive(uintptr_t place, const Instruction* from) {
    std::set<const Instruction*> visited{from};
    for (std::vector<const Instruction*> waiting{from}; !waiting.empty();) {
        const Instruction* at = waiting.back();
        waiting.pop_back();
        for (;; ++at) {
            const auto isIt = [&](const ptx::Operand& each) { return each.place == place; };
            const auto sources = at->operands.begin() + at->destinations;
            if (std::any_of(sources, at->operands.end(), isIt)) return true;
            if (std::any_of(at->operands.begin(), sources, isIt)) break;
            for (const Instruction* target : at->targets) {
                if (visited.insert(target).second) waiting.push_back(target);
            }
            if (at->flow == ptx::Flow::Branch || at->flow >= ptx::Flow::Return) break;
        }
    }
    return false;
}

class Translator {
public:
    Translator(const Trace& trace, const Samples& samples) : trace_(trace), samples_(samples) {}

    // A loop is translated twice: first only to learn which values it carries, and in what form.
    std::string body() {
        const Instruction* const first = trace_.instructions.front();
        begin();
        for (const Instruction* each : trace_.instructions) translate(*each);
        forgetDeadAt(trace_.end);
        if (trace_.end == first && countWritten(registers_) <= kMostHeldValues) {
            const Registers carried = registers_;
            begin();
            return loop(carried);
        }
        if (trace_.end <= trace_.instructions.back()) countLoop();
        leaveAt(trace_.end);
        return code_.text + code_.exits;
    }

private:
    // What is known of one of the interpreter's registers.
    struct Register {
        Value value;
        bool isWide;
        bool isWritten;  // since it was last in memory
        bool hasChanged = isWritten;
    };
    using Registers = std::map<uintptr_t, Register>;

    static size_t countWritten(const Registers& registers) {
        return std::count_if(registers.begin(), registers.end(),
                             [](const auto& each) { return each.second.isWritten; });
    }

    // Lanes often leave a loop one by one, so its code is ready for that.
    void begin() {
        const Sample& sample = samples_.at(trace_.instructions.front());
        code_ = Code();
        Code::current = &code_;
        registers_.clear();
        Value lanes = ofType(32, 1);
        lanes.name = "%lanes";
        const bool isFull =
            sample.alwaysActive == kAllLanes && trace_.end != trace_.instructions.front();
        code_.lanes = isFull ? integer(32, kAllLanes) : lanes;
        checkpoint(trace_.instructions.front());
        code_.require(isFull ? lanes == kAllLanes : (lanes & ~sample.everActive) == 0);
    }

    std::string loop(const Registers& carried) {
        code_.isLoop = true;
        const auto gather = [&] {
            Registers all = carried;
            for (auto& [place, each] : all)
                each.value = inFormOf(each.value, read({place, each.isWide}));
            return all;
        };
        const Registers before = gather();
        const std::string blockBefore = code_.block;
        code_.add("br label %loop");
        code_.startBlock("loop");
        const size_t placeOfPhis = code_.text.size();
        registers_ = before;
        for (auto& [place, each] : registers_) {
            each.isWritten = each.hasChanged;
            if (each.hasChanged)
                each.value.name = '%' + code_.newName(), each.value.literal.reset();
        }
        const Registers atTop = registers_;
        checkpoint(trace_.end);
        for (const Instruction* each : trace_.instructions) translate(*each);
        std::string phis;
        for (const auto& [place, each] : gather()) {
            if (!each.hasChanged) continue;
            phis += atTop.at(place).value.name + " = phi " + each.value.type() + " [" +
                    before.at(place).value.name + ", %" + blockBefore + "], [" + each.value.name +
                    ", %latch]\n";
        }
        countLoop();
        code_.add("br label %latch\nlatch:\nbr label %loop");
        return code_.prelude + code_.text.insert(placeOfPhis, phis) + code_.exits;
    }

    // The interpreter takes the branch that ends a warp's turn.
    void countLoop() {
        const Value loopsLeft = load(ofType(32, 1), "%loopsLeft") - 1;
        code_.require(compute("icmp sgt", {loopsLeft, 0}));
        store(loopsLeft, "%loopsLeft");
    }

    Value inFormOf(const Value& form, Value value) {
        if (form.hasCpuNan && value.hasCpuNan && form.length == value.length) return value;
        value = asInteger(value);
        if (form.bits != value.bits) value = form.bits == 1 ? ~(value == 0) : resize(value, 32);
        if (form.length == 1 && form.bits == 1) value = ~(assume(resize(value, 32), {}) == 0);
        value = form.length == 1 ? assume(value, form.offsets) : spread(value);
        if (!form.isFloat) return value;
        Value number = asFloat(value);
        number.hasCpuNan = form.hasCpuNan;
        if (form.hasCpuNan) code_.require(asInteger(number) == value);
        return number;
    }

    Value read(const ptx::Operand& operand, const Offsets* offsets = nullptr) {
        const unsigned bits = operand.isWide ? 64 : 32;
        if (operand.isNumber)
            return integer(bits, *reinterpret_cast<uint64_t*>(operand.in(nullptr)));
        if (!operand.isRegister()) return load(ofType(bits, 1), pointer(operand.in(nullptr)), true);
        if (registers_.count(operand.place) == 0) {
            const Value value =
                load(ofType(bits, kLanes), pointerPast("%registers", operand.place));
            registers_.emplace(operand.place, Register{value, operand.isWide, false});
        }
        Value& value = registers_.at(operand.place).value;
        if (offsets != nullptr && (value.length > 1 || value.isFloat))
            value = assume(asInteger(value), *offsets);
        return value;
    }

    void write(const Instruction& instruction, const std::vector<Value>& results) {
        const auto& types = instruction.opcode->types;
        for (size_t i = 0; i < instruction.destinations; ++i) {
            const ptx::Operand& operand = instruction.operands[i];
            const bool isShort = results[i].bits > 1 && results[i].bits < 32;
            const Value value = isShort ? resize(results[i], 32, types[0].isSigned()) : results[i];
            registers_.insert_or_assign(operand.place, Register{value, operand.isWide, true});
        }
    }

    static std::string pointer(const void* address) {
        return "inttoptr (i64 " + std::to_string(reinterpret_cast<uintptr_t>(address)) + " to ptr)";
    }

    void forgetDeadAt(const Instruction* next) {
        for (auto each = registers_.begin(); each != registers_.end();)
            each = isLive(each->first, next) ? std::next(each) : registers_.erase(each);
    }

    void writeBack() {
        for (const auto& [place, each] : registers_) {
            if (!each.isWritten) continue;
            const std::string to = pointerPast("%registers", place);
            const Value value = spread(resize(asInteger(each.value), each.isWide ? 64 : 32));
            store(code_.lanes.literal ? value : select(activeLanes(), value, load(value, to)), to);
        }
    }

    void leaveAt(const Instruction* next) {
        writeBack();
        code_.add("ret ptr " + pointer(next));
    }

    // From here on, a test that fails makes the interpreter go on at `next`.
    void checkpoint(const Instruction* next) {
        forgetDeadAt(next);
        const size_t most = trace_.end == trace_.instructions.front() ? kMostHeldValues : 6;
        if (countWritten(registers_) > most) {
            writeBack();
            for (auto& entry : registers_) entry.second.isWritten = false;
        }
        code_.setExit([&] { leaveAt(next); });
    }

    void translate(const Instruction& instruction) {
        const ptx::Opcode& opcode = *instruction.opcode;
        const Sample& sample = samples_.at(&instruction);
        if (instruction.flow == ptx::Flow::Branch) {
            if (!instruction.operands.empty() || instruction.targets[0] <= &instruction)
                checkpoint(&instruction);
            if (!instruction.operands.empty())
                code_.require(read(instruction.operands[0]) == usualTarget(sample));
            return;
        }
        std::vector<Value> sources;
        for (size_t i = instruction.destinations; i < instruction.operands.size(); ++i) {
            // A comparison gains nothing from the shape of a vector that is already at hand.
            const ptx::Operand& operand = instruction.operands[i];
            const bool isAtHand = opcode.name == "setp" && registers_.count(operand.place) > 0;
            sources.push_back(read(operand, isAtHand ? nullptr : sample.offsetsOf(i)));
        }
        if (opcode.name == "ld" || opcode.name == "st") {
            access(instruction, sources);
        } else if (opcode.name == "shfl") {
            shuffleLanes(instruction, spread(sources[0]));
        } else if (opcode.name == "%tid" || opcode.name == "%ctaid") {
            const uint64_t axis = opcode.modifiers[0][0] - 'x';
            write(instruction,
                  {opcode.name == "%tid"
                       ? load(ofType(32, kLanes), pointerPast("%threads", 4 * axis * kMaxThreads))
                       : load(ofType(32, 1), pointerPast("%block", 4 * axis))});
        } else {
            write(instruction, ruleFor(instruction)(instruction, sources));
        }
    }

    void access(const Instruction& instruction, const std::vector<Value>& sources) {
        const unsigned bits = instruction.opcode->types[0].bits;
        Value added = integer(64, instruction.offset);
        if (instruction.arrayStart != nullptr)
            added = added + load(added, pointer(instruction.arrayStart), true);
        const WarpAccess access(sources[0], added,
                                pointerPast("%windows", instruction.window * sizeof(Window)), bits,
                                instruction.opcode->vectorLength());
        // A CPU does not foresee a walk down a matrix's column.
        const int64_t stride = samples_.at(&instruction).shapes[instruction.destinations].stride;
        if (code_.isLoop && instruction.window != 0 && stride > 1024) access.prefetch(6 * stride);
        if (instruction.destinations > 0) return write(instruction, access.load());
        std::vector<Value> elements;
        for (size_t i = 1; i < sources.size(); ++i)
            elements.push_back(spread(resize(asInteger(sources[i]), bits)));
        access.store(elements);
        checkpoint(&instruction + 1);
    }

    // The interpreter shuffles the lanes' own numbers, which shows where each value comes from.
    void shuffleLanes(Instruction instruction, const Value& values) {
        const Instruction original = instruction;
        std::array<PerLane<uint32_t>, 3> registers{};
        const size_t source = instruction.destinations;
        for (size_t i = 0; i <= source; ++i)
            instruction.operands[i].place = i * sizeof(registers[0]);
        std::iota(registers[source].begin(), registers[source].end(), 0);
        Step step{&instruction, reinterpret_cast<char*>(&registers), kAllLanes, true, nullptr};
        instruction.action.run(step);
        code_.require(code_.lanes == kAllLanes);
        write(original, {pickFrom(values, values, {registers[0].begin(), registers[0].end()}),
                         integers(32, {registers[1].begin(), registers[1].end()})});
    }

    const Trace& trace_;
    const Samples& samples_;
    Code code_;
    Registers registers_;
};

}  // namespace

std::vector<Trace> findTraces(const Samples& samples) {
    std::vector<Trace> traces;
    std::set<const Instruction*> covered;
    for (const auto& [first, sample] : samples) {
        if (first->flow == ptx::Flow::Branch || covered.count(first) > 0) continue;
        Trace trace = traceFrom(first, samples);
        covered.insert(trace.instructions.begin(), trace.instructions.end());
        if (trace.instructions.size() > 1) traces.push_back(std::move(trace));
    }
    return traces;
}

std::string translate(const Trace& trace, const std::string& name, const Samples& samples) {
    return "define ptr @" + name +
           "(ptr noalias %registers, i32 %lanes, ptr noalias %windows, ptr noalias %loopsLeft, "
           "ptr %threads, ptr %block) nounwind \"prefer-vector-width\"=\"512\" {\nentry:\n" +
           Translator(trace, samples).body() + "}\n";
}

}  // namespace primer::emulator::native
