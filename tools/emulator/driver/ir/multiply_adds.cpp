// nvcc rounds a * b + c once, also where the product is another statement's or another function's.
// These are the choices of nvcc 13 for sm_90. LLVM would choose after optimising, and so
// differently in plain and watched builds.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "driver/ir/passes.hpp"

namespace primer::emulator::ir {
namespace {

constexpr size_t kRanksInBlock = 1 << 20;

// A floating-point constant's value, and NaN for a name.
double numberIn(const std::string& operand) {
    double number = operand[0] == '%' ? NAN : std::strtod(operand.c_str(), nullptr);
    const uint64_t bits = std::strtoull(operand.c_str(), nullptr, 16);
    if (startsWith(operand, "0x")) std::memcpy(&number, &bits, sizeof number);
    return number;
}

// The first operand, also of a cast such as "float %x to double".
std::string inputOf(const Instruction& each) {
    return valueIn(each.operands[0].substr(0, each.operands[0].find(" to ")));
}

struct Value {
    size_t id = 0;          // the same for values that are equal but for their sign
    size_t rank = 0;        // as in LLVM: higher for what is ready later, and 0 for a constant
    bool hasMinus = false;  // in front of it, or of one of its factors
    const Instruction* product = nullptr;
    bool isNegated = false;  // it is minus that product
    double factor = NAN;     // that product's constant factor
};

struct Uses {
    int count = 0;  // by sums
    size_t block = 0;
    bool crossBlocks = false;
    bool areAllAdditions = true;  // of floats or doubles
    bool needItAlone = false;     // as a store does. It is then fused nowhere.
};

struct Sum {
    const Instruction* instruction;
    std::array<Value, 2> terms;
    size_t block;
    size_t first;  // the operand that nvcc tries first
};

class Fuser {
public:
    explicit Fuser(const Function& function) {
        for (const std::string& parameter : function.parameters()) {
            parameters_.insert(valueIn(parameter));
            values_[valueIn(parameter)] = {hash_(parameter), 2 + parameters_.size()};
        }
        for (const Instruction& each : function.body) {
            // The checker's hooks must change nothing.
            if (each.result.empty() && contains(each.metadata, "!nosanitize")) continue;
            if (!startsWith(each.callee(), "@__primer_")) read(each);
        }
        for (const std::string& name : otherOperands_) uses_[valueOf(name).id].needItAlone = true;

        // The compiler goes backwards, and leaves differences and 16-bit floats to the assembler.
        choose({sums_.rbegin(), sums_.rend()}, [](const Value&, const Uses& uses) {
            return uses.count < 5 && uses.areAllAdditions && !uses.crossBlocks;
        });
        // The assembler starts with products that have one use. It sees 2 * x as x + x.
        for (const bool takesAll : {false, true}) {
            choose(sums_, [&](const Value& term, const Uses& uses) {
                const bool canMove =
                    isFixed(term.product->value(0)) || isFixed(term.product->value(1));
                return (takesAll || uses.count == 1) && term.factor != 2 &&
                       (!uses.crossBlocks || canMove);
            });
        }
    }

    bool fuse(const Instruction& sum, Builder& out) const {
        if (fusedSide_.count(&sum) == 0) return false;
        const size_t side = fusedSide_.at(&sum);
        const Value term = valueOf(sum.value(side));
        if (term.product->opcode == "fdiv") return false;  // it is exact, so nothing would change

        const std::string type = sum.type();
        const auto negatedIf = [&](bool negate, const std::string& value) {
            return negate ? out.add("fneg {0} {1}", type, value) : value;
        };
        const bool subtracts = sum.opcode == "fsub";
        const std::string factor =
            negatedIf(term.isNegated != (subtracts && side == 1), term.product->value(0));
        const std::string addend = negatedIf(subtracts && side == 0, sum.value(1 - side));
        out.emit("{0} = call {1} @llvm.fma({1} {2}, {1} {3}, {1} {4})", sum.result, type, factor,
                 term.product->value(1), addend);
        return true;
    }

private:
    Value valueOf(const std::string& name) const {
        return values_.count(name) > 0 ? values_.at(name) : Value{hash_(name)};
    }

    bool isFixed(const std::string& name) const {
        return valueOf(name).rank == 0 || parameters_.count(name) > 0;
    }

    void read(const Instruction& each) {
        if (isOneOf(each.opcode, {"fneg", "fpext", "bitcast", "insertvalue", "extractvalue"})) {
            values_[each.result] = passedOn(each);
        } else if (each.opcode == "label") {
            label_ = each.result;
            blocks_[label_] = block_;
        } else {
            values_[each.result] = computed(each);
            if (isOneOf(each.opcode, {"fadd", "fsub"})) return noteSum(each);
            otherOperands_ = std::move(otherOperands_) + each.uses();
            if (isOneOf(each.opcode, {"br", "switch", "ret"})) endBlock(each);
        }
    }

    // A struct that an inlined function returned was packed, and is now unpacked.
    Value passedOn(const Instruction& each) {
        Value value = valueOf(inputOf(each));
        value.hasMinus ^= each.opcode == "fneg";
        value.isNegated ^= each.opcode == "fneg";
        const bool packs = each.opcode == "insertvalue";
        if (packs && inputOf(each)[0] != '%') value.id = hash_(each.result);
        size_t field = value.id;
        for (size_t i = packs ? 2 : 1; i < each.operands.size(); ++i)
            field = hash_(fill("{0}.{1}", field, each.operands[i]));
        if (packs) fields_[field] = valueOf(each.value(1));
        if (each.opcode != "extractvalue") return value;
        return fields_.emplace(field, Value{field, value.rank}).first->second;
    }

    // --check spells integer arithmetic differently, so that adds nothing to an id or a rank.
    Value computed(const Instruction& each) {
        const std::string callee = each.callee();
        const bool isInteger =
            isOneOf(each.opcode, {"add", "sub", "mul"}) || contains(callee, ".with.overflow.");
        std::string text = each.opcode + app::join(each.operands, ",");
        Value value{hash_(each.result), contains(callee, ".sreg.") ? 1U : 0U};  // threadIdx.x, say
        for (const std::string& name : each.uses()) {
            const Value operand = valueOf(name);
            replaceFirst(text, name, fill(operand.hasMinus ? "-{0}" : "{0}", operand.id));
            if (operand.rank > 0)
                value.rank = std::max(value.rank, operand.rank + (isInteger ? 0 : 1));
        }
        // What cannot be moved ranks by its place. A loop's variables come in reverse order.
        if (isOneOf(each.opcode, {"load", "store", "phi", "call", "tail"}) &&
            (!startsWith(callee, "@llvm.") || startsWith(callee, "@llvm.sqrt"))) {
            const bool isLoopVariable = each.opcode == "phi" && contains(label_, ".cond") &&
                                        !contains(each.result, ".sroa.");
            if (isLoopVariable) loopVariables_[label_].push_back(each.result);
            value.rank = isLoopVariable ? --rank_ : ++rank_;
        }
        if (each.opcode[0] == 'f') value.id = hash_(text);
        if (value.rank == 0 || !isOneOf(each.opcode, {"fmul", "fdiv"})) return value;

        // A division by a power of two becomes a product, and a product with 1 is none.
        const bool divides = each.opcode == "fdiv";
        const double right = numberIn(each.value(1));
        const double factor = divides ? 1 / right : std::fmin(numberIn(each.value(0)), right);
        if (std::abs(factor) == 1 || (divides && right != std::exp2(std::logb(right))))
            return value;
        const Value a = valueOf(each.value(0));
        const Value b = valueOf(each.value(1));
        value.id = hash_(fill("{0} {1}", each.opcode, a.id + b.id));
        return {value.id, value.rank, a.hasMinus != b.hasMinus, &each, false, factor};
    }

    void noteSum(const Instruction& sum) {
        std::array terms{valueOf(sum.value(0)), valueOf(sum.value(1))};
        const auto isNegative = [](const Value& term) {
            return term.hasMinus != (term.factor < 0);
        };
        const bool subtractsLeft = isNegative(terms[0]);
        const bool subtractsRight =  // x - 1 is x + -1
            terms[1].rank > 0 && isNegative(terms[1]) != (sum.opcode == "fsub");
        const bool adds =
            !subtractsLeft && !subtractsRight && isOneOf(sum.type(), {"float", "double"});
        const bool swaps = adds ? terms[1].rank < terms[0].rank : subtractsLeft && !subtractsRight;
        for (Value& term : terms) {
            if (term.product == nullptr || term.product->type() != sum.type()) term = {};
            Uses& uses = uses_[term.id];
            uses.crossBlocks |= uses.count++ > 0 && uses.block != block_;
            uses.areAllAdditions &= adds;
            uses.block = block_;
        }
        sums_.push_back({&sum, terms, block_, swaps ? 1U : 0U});
    }

    // A jump backwards ends a loop. What does not change in that is worked out before it, and its
    // variables are ranked again.
    void endBlock(const Instruction& jump) {
        block_ += kRanksInBlock;
        rank_ = block_ + kRanksInBlock / 2;
        for (const std::string& target : jump.uses()) {
            const size_t loop = blocks_.count(target) > 0 ? blocks_[target] : SIZE_MAX;
            for (auto sum = sums_.rbegin(); sum != sums_.rend() && sum->block >= loop; ++sum) {
                for (const Value& term : sum->terms) uses_[term.id].crossBlocks |= term.rank < loop;
            }
            for (const std::string& name : loopVariables_[target]) values_[name].rank = ++rank_;
        }
    }

    template <typename Rule>
    void choose(const std::vector<Sum>& sums, Rule allows) {
        for (const Sum& sum : sums) {
            for (const size_t side : {sum.first, 1 - sum.first}) {
                const Value& term = sum.terms[side];
                if (term.product != nullptr && !uses_[term.id].needItAlone &&
                    allows(term, uses_[term.id]) &&
                    fusedSide_.emplace(sum.instruction, side).second)
                    uses_[sum.terms[1 - side].id].needItAlone = true;
            }
        }
    }

    std::hash<std::string> hash_;
    std::set<std::string> parameters_;
    std::map<std::string, Value> values_;
    std::map<size_t, Value> fields_;  // by id
    std::map<size_t, Uses> uses_;
    std::map<std::string, size_t> blocks_;  // a block is known by the lowest rank in it
    std::map<std::string, Words> loopVariables_;
    std::string label_;
    size_t block_ = 0;
    size_t rank_ = kRanksInBlock / 2;
    Words otherOperands_;
    std::vector<Sum> sums_;
    std::map<const Instruction*, size_t> fusedSide_;
};

// nvcc works out `float y = 1.0 - x * x` in floats, where the product can be fused.
bool narrow(const Instruction& cast, const Definitions& definitions, Builder& out) {
    if (cast.opcode != "fptrunc" || !contains(cast.operands[0], " to float")) return false;
    const Instruction* wide = definitions.find(inputOf(cast));
    if (wide == nullptr || !isOneOf(wide->opcode, {"fadd", "fsub", "fmul"})) return false;
    Words operands{wide->value(0), wide->value(1)};
    for (std::string& operand : operands) {
        const Instruction* source = definitions.find(operand);
        if (source != nullptr && source->opcode == "fpext" && source->type() == "float") {
            operand = inputOf(*source);
        } else if (numberIn(operand) != static_cast<float>(numberIn(operand))) {
            return false;
        }
    }
    out.emit("{0} = {1} float {2}, {3}", cast.result, wide->opcode, operands[0], operands[1]);
    return true;
}

}  // namespace

void fuseMultiplyAdds(Module& module) {
    for (Function& function : module.functions) {
        const Definitions definitions(function);
        rewrite(function, [&](auto& each, auto& out) { return narrow(each, definitions, out); });
        const Fuser fuser(function);
        rewrite(function, [&](auto& each, auto& out) { return fuser.fuse(each, out); });
    }
}

}  // namespace primer::emulator::ir
