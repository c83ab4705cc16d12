#include "ptx/decoder.hpp"

#include <cstring>
#include <utility>

#include "ptx/operands.hpp"
#include "ptx/passes.hpp"

namespace primer::emulator::ptx {
namespace {

const Known& known(const std::string& opcode) {
    const Known& entry = lookUp(opcode);
    if (entry.form == nullptr) throw Error("the emulator does not support " + opcode, 0);
    return entry;
}

uint64_t bitsOfNumber(const Argument& number, const Type& type) {
    if (type.kind == Type::Kind::Predicate) return number.number != 0 ? 1 : 0;
    const bool isReal = number.kind == Argument::Kind::Real;
    if ((!isReal && type.name != "f32" && type.name != "f64") ||
        (isReal && number.isDouble == type.isWide()))
        return number.number;
    float single = 0;
    auto value = static_cast<double>(static_cast<int64_t>(number.number));
    if (isReal) std::memcpy(&value, &number.number, sizeof(value));
    if (isReal) std::memcpy(&single, &number.number, sizeof(single));
    if (isReal && !number.isDouble) value = single;
    single = static_cast<float>(value);
    uint64_t bits = 0;
    type.isWide() ? std::memcpy(&bits, &value, sizeof(value))
                  : std::memcpy(&bits, &single, sizeof(single));
    return bits;
}

class Decoder {
public:
    Decoder(const Module& module, const Definition& definition, Linker& linker)
        : module_(module), definition_(definition), linker_(linker) {}

    Function run() {
        function_.name = definition_.name;
        layOutLocalMemory();
        blocks_.resize(1);
        if (function_.localBytes > 0) frame_ = compute("%frame", true, {});
        for (const size_t statement : definition_.labels) blockAt(statement);
        for (size_t i = 0; i <= definition_.statements.size(); ++i) {
            if (const auto labelled = blocksAt_.find(i); labelled != blocksAt_.end()) {
                branch({}, {labelled->second}, Cost::Free);
                current_ = labelled->second;
            }
            if (i < definition_.statements.size()) decodeGuarded(definition_.statements[i]);
        }
        emit("ret", {}, 0);

        Instruction jump = make("bra", {}, 0);
        jump.cost = Cost::Free;
        blocks_ = inReconvergenceOrder(std::move(blocks_), jump);
        hoistUniformValues(blocks_, registerCount_, linker_.program);
        foldArrayStarts(blocks_, registerCount_);
        function_.registerBytes = allocateRegisters(blocks_, registerCount_);
        joinBlocks();
        return std::move(function_);
    }

private:
    using Kind = Argument::Kind;
    using Space = Declaration::Space;

    // A call's parameters lie in local memory, beside the local variables.
    void layOutLocalMemory() {
        slots_.resize(definition_.declarations.size());
        size_t argumentsEnd = 0;
        for (size_t i = 0; i < slots_.size(); ++i) {
            const Declaration& declared = definition_.declarations[i];
            if (isKernelParameter(i)) {
                slots_[i] = {roundUp(argumentsEnd, declared.alignment), declared.bytes};
                argumentsEnd = slots_[i].offset + declared.bytes;
            } else if (declared.space != Space::Register) {
                slots_[i] = {function_.localBytes, declared.bytes};
                function_.localBytes += roundUp(declared.bytes, 16);
                if (declared.space == Space::Local) function_.variableBytes += declared.bytes;
            }
        }
        for (const size_t i : definition_.parameters) function_.parameters.push_back(slots_[i]);
        for (const size_t i : definition_.results) function_.results.push_back(slots_[i]);
    }

    bool isKernelParameter(size_t declaration) const {
        return definition_.isKernel && declaration < definition_.parameters.size();
    }

    // A guard becomes a branch around its instruction.
    void decodeGuarded(const Statement& statement) {
        site_ = lineAt(statement.location);
        if (!statement.guard) {
            decodeStatement(statement);
            return;
        }
        const bool isJump = statement.opcode->name == "bra";
        const size_t taken = isJump ? targetOf(statement.arguments[0]) : newBlock();
        const size_t after = newBlock();
        const bool isNegated = statement.guard->isNegated;
        branch({{statement.guard->number, false}},
               {isNegated ? taken : after, isNegated ? after : taken},
               isJump ? Cost::Control : Cost::Free);
        if (!isJump) {
            current_ = taken;
            decodeStatement(statement);
            branch({}, {after}, Cost::Free);
        }
        current_ = after;
    }

    void decodeStatement(const Statement& statement) {
        const Form& form = *known(statement.opcode->text).form;
        if (form.flow == Flow::Call) {
            decodeCall(statement);
        } else if (form.flow == Flow::Branch) {
            std::vector<Operand> index;
            std::vector<size_t> targets;
            for (const TypedArgument& typed : typedArguments(statement, form)) {
                typed.argument.kind == Kind::Label ? targets.push_back(targetOf(typed.argument))
                                                   : index.push_back(source(typed));
            }
            branch(index, targets, Cost::Control);
        } else {
            decodeOperation(statement, form);
        }
        if (form.flow == Flow::Branch || form.flow >= Flow::Return) current_ = newBlock();
    }

    void decodeOperation(const Statement& statement, const Form& form) {
        const std::vector<TypedArgument> arguments = typedArguments(statement, form);
        if (statement.opcode->name == "mov" && arguments.size() == 2 &&
            arguments[1].argument.kind == Kind::Special && !arguments[0].type.isWide() &&
            !isWideSpecial(arguments[1].argument.name)) {
            emit(arguments[1].argument.name, {destination(arguments[0])}, 1);
            return;
        }

        std::string opcode = statement.opcode->text;
        std::vector<Operand> written;
        std::vector<Operand> read;
        std::optional<int64_t> offset;
        for (const TypedArgument& typed : arguments) {
            if (typed.isDestination) {
                written.push_back(destination(typed));
            } else if (!typed.argument.isAddress) {
                read.push_back(source(typed));
            } else {
                const Address address = addressFor(typed.argument, opcode);
                read.push_back(offset ? sum(address) : address.base);
                if (!offset) offset = address.offset;
            }
        }
        const auto destinations = static_cast<unsigned>(written.size());
        written.insert(written.end(), read.begin(), read.end());
        Instruction& instruction = emit(opcode, written, destinations);
        instruction.offset = offset.value_or(0);
        if (offset && (!statement.opcode->has("shared") || statement.opcode->has("global")))
            instruction.window = linker_.program.windows++;
        if (statement.opcode->has("param")) instruction.cost = Cost::Free;
        for (const auto& [conversion, operands] : std::exchange(widenings_, {}))
            emit(conversion, operands, 1).cost = Cost::Free;
    }

    // call (result), target, (arguments), prototype
    void decodeCall(const Statement& call) {
        auto next = call.arguments.begin();
        const auto takeSlots = [&] {
            std::vector<Slot> slots;
            if (next == call.arguments.end() || next->kind != Kind::List) return slots;
            for (const Argument& each : (next++)->elements) slots.push_back(slots_[each.number]);
            return slots;
        };
        const std::vector<Slot> results = takeSlots();
        if (next == call.arguments.end())
            throw Error("in PTX, call needs a function", call.location);
        const Argument& target = *next++;
        if (target.kind != Kind::Symbol) {
            linker_.needEveryFunctionWithAnAddress();
        } else if (module_.functions.count(target.name) == 0 &&
                   lookUp(target.name).form != nullptr) {
            return decodeCallOfEngine(target.name, takeSlots(), results);
        }
        Instruction& instruction = emit("call", {sum(valueOf(target))}, 0);
        instruction.arguments = takeSlots();
        instruction.results = results;
    }

    // A function such as vprintf is a row of the table, so its parameters become registers.
    void decodeCallOfEngine(const std::string& function, const std::vector<Slot>& arguments,
                            const std::vector<Slot>& results) {
        const auto move = [&](const std::string& name, const std::vector<Operand>& operands,
                              const Slot& slot) {
            const std::string type = ".local.b" + std::to_string(8 * slot.bytes);
            Instruction& instruction = emit(name + type, operands, name == "ld" ? 1 : 0);
            instruction.offset = static_cast<int64_t>(slot.offset);
            instruction.cost = Cost::Free;
        };
        std::vector<Operand> operands;
        if (!results.empty()) operands.push_back(newRegister(results[0].bytes == 8));
        for (const Slot& argument : arguments) {
            operands.push_back(newRegister(argument.bytes == 8));
            move("ld", {operands.back(), frame_}, argument);
        }
        emit(function, operands, results.size());
        for (const Slot& result : results) move("st", {frame_, operands[0]}, result);
    }

    struct Address {
        Operand base;
        int64_t offset;
    };

    // Only a kernel's own parameters, named directly, keep ld.param.
    Address addressFor(const Argument& argument, std::string& opcode) {
        const size_t param = opcode.find(".param");
        const bool isDeclared = argument.kind == Kind::Declared;
        if (param != std::string::npos) {
            if (isDeclared && isKernelParameter(argument.number))
                return {linker_.program.constant(0, true), offsetOf(argument)};
            const bool isLocal = !definition_.isKernel ||
                                 (isDeclared && declarationOf(argument).space == Space::Parameter);
            opcode.replace(param, opcode.find('.', param + 1) - param, isLocal ? ".local" : "");
        }
        Address address = valueOf(argument);
        if (!address.base.isWide) address.base = compute("cvt.u64.u32", true, {address.base});
        return address;
    }

    // A name stands for a register's value, or for a variable's address.
    Address valueOf(const Argument& argument) {
        if (argument.kind == Kind::Integer)
            return {linker_.program.constant(argument.number, true), 0};
        if (argument.kind == Kind::Symbol)
            return {linker_.addressOf(module_, argument.name), argument.offset};
        if (argument.kind == Kind::Special && argument.name == kCarry) return {carry_, 0};
        if (argument.kind == Kind::Special)
            return {compute(argument.name, isWideSpecial(argument.name), {}), 0};
        const Declaration& declared = declarationOf(argument);
        if (declared.space == Space::Register)
            return {{argument.number, declared.type.isWide()}, argument.offset};
        return {isKernelParameter(argument.number) ? compute("%arguments", true, {}) : frame_,
                offsetOf(argument)};
    }

    Operand sum(const Address& address) {
        if (address.offset == 0) return address.base;
        const bool isWide = address.base.isWide;
        return compute(isWide ? "add.s64" : "add.s32", isWide,
                       {address.base, linker_.program.constant(address.offset, isWide)});
    }

    Operand source(const TypedArgument& typed) {
        const bool isWide = typed.type.isWide();
        if (typed.argument.kind <= Kind::Real)
            return linker_.program.constant(bitsOfNumber(typed.argument, typed.type), isWide);
        Operand operand = sum(valueOf(typed.argument));
        if (operand.isWide != isWide)
            operand = compute(isWide ? "cvt.u64.u32" : "cvt.u32.u64", isWide, {operand});
        return typed.argument.isNegated ? compute("not.pred", false, {operand}) : operand;
    }

    // A narrow result for a wide register is extended afterwards.
    Operand destination(const TypedArgument& typed) {
        if (typed.argument.kind == Kind::Sink) return newRegister(typed.type.isWide());
        const Operand named = valueOf(typed.argument).base;
        if (named.isWide == typed.type.isWide()) return named;
        const Operand narrow = newRegister(false);
        widenings_.push_back(
            {typed.type.isSigned() ? "cvt.s64.s32" : "cvt.u64.u32", {named, narrow}});
        return narrow;
    }

    static bool isWideSpecial(const std::string& name) {
        return known(name).form->operands == "=u64";
    }
    const Declaration& declarationOf(const Argument& argument) const {
        return definition_.declarations[argument.number];
    }
    int64_t offsetOf(const Argument& argument) const {
        return static_cast<int64_t>(slots_[argument.number].offset) + argument.offset;
    }
    Operand newRegister(bool isWide) { return {registerCount_++, isWide}; }

    // For a step that a GPU would not need.
    Operand compute(const std::string& opcode, bool isWide, std::vector<Operand> sources) {
        sources.insert(sources.begin(), newRegister(isWide));
        emit(opcode, sources, 1).cost = Cost::Free;
        return sources[0];
    }

    Instruction make(const std::string& text, std::vector<Operand> operands,
                     unsigned destinations) {
        const auto& [opcode, form] = known(text);
        const auto [action, isNew] = actions_.try_emplace(&opcode);
        if (isNew) action->second = linker_.actionOf(*form, opcode);
        Instruction instruction{action->second, form->flow, form->cost, std::move(operands)};
        instruction.destinations = destinations;
        instruction.opcode = &opcode;
        if (form->cost == Cost::Half) instruction.work = 32;
        if (form->cost == Cost::Memory) instruction.work = 2 * opcode.vectorLength();
        instruction.site = site_;
        return instruction;
    }

    Instruction& emit(const std::string& text, std::vector<Operand> operands,
                      unsigned destinations) {
        return blocks_[current_].instructions.emplace_back(
            make(text, std::move(operands), destinations));
    }

    void branch(std::vector<Operand> index, std::vector<size_t> targets, Cost cost) {
        emit("bra", std::move(index), 0).cost = cost;
        blocks_[current_].successors = std::move(targets);
    }

    size_t newBlock() {
        blocks_.emplace_back();
        return blocks_.size() - 1;
    }

    size_t blockAt(size_t statement) {
        const auto [entry, isNew] = blocksAt_.try_emplace(statement);
        return isNew ? entry->second = newBlock() : entry->second;
    }
    size_t targetOf(const Argument& label) { return blockAt(definition_.labels[label.number]); }

    const DeviceLine* lineAt(unsigned number) {
        if (const auto found = lines_.find(number); found != lines_.end()) return found->second;
        const auto location = module_.locations.find(number);
        if (location == module_.locations.end()) return nullptr;
        DeviceLine* line = makeDeviceLines(1);
        *line = {location->second.file.c_str(), location->second.line,
                 lineAt(location->second.inlinedAt)};
        return lines_[number] = line;
    }

    // Each instruction gets a site of its own, since two on one line are still two.
    void joinBlocks() {
        std::vector<Instruction>& all = function_.instructions;
        std::vector<size_t> starts{0};
        for (const BasicBlock& block : blocks_)
            starts.push_back(starts.back() + block.instructions.size());
        all.reserve(starts.back());
        DeviceLine* site = makeDeviceLines(starts.back());
        for (BasicBlock& block : blocks_) {
            for (Instruction& instruction : block.instructions) {
                if (instruction.site != nullptr) *site = *instruction.site;
                instruction.site = site++;
                all.push_back(std::move(instruction));
            }
            for (const size_t next : block.successors)
                all.back().targets.push_back(all.data() + starts[next]);
        }
    }

    const Module& module_;
    const Definition& definition_;
    Linker& linker_;
    Function function_;

    std::vector<Slot> slots_;  // by declaration
    size_t registerCount_ = definition_.declarations.size();
    Operand carry_ = newRegister(false);
    Operand frame_;  // the address of this call's local memory
    std::vector<std::pair<std::string, std::vector<Operand>>> widenings_;

    std::vector<BasicBlock> blocks_;
    std::map<size_t, size_t> blocksAt_;  // by their first statement
    size_t current_ = 0;
    const DeviceLine* site_ = nullptr;
    std::map<unsigned, const DeviceLine*> lines_;
    std::map<const Opcode*, Action> actions_;
};

}  // namespace

Function decode(const Module& module, const Definition& definition, Linker& linker) {
    return Decoder(module, definition, linker).run();
}

}  // namespace primer::emulator::ptx
