// nvcc rounds a * b + c once, also where the product is another statement's or another function's.
// LLVM would decide this after optimising, and so differently in plain and watched builds.
#include <optional>

#include "driver/ir/passes.hpp"

namespace primer::emulator::ir {
namespace {

bool isFloatSum(const Instruction& instruction) {
    return isOneOf(instruction.opcode, {"fadd", "fsub"}) &&
           isOneOf(instruction.type(), {"half", "float", "double"});
}

struct Product {
    // nvcc works out equal products once.
    std::set<std::string> factors() const { return {multiply->value(0), multiply->value(1)}; }

    const Instruction* multiply;
    bool isNegated;
};

class Fuser {
public:
    explicit Fuser(const Function& function) : definitions_(function) {
        for (const Instruction& user : function.body) {
            if (isOneOf(user.opcode, {"fneg", "bitcast", "insertvalue", "extractvalue"}) ||
                user.opcode[0] == '#')
                continue;
            for (const std::string& value : user.uses()) {
                const std::optional<Product> product = productIn(value);
                if (product && !isFloatSum(user)) neededAlone_.insert(product->factors());
            }
        }
    }

    bool fuse(const Instruction& sum, Builder& out) const {
        if (!isFloatSum(sum)) return false;
        const bool takesLeft = fusable(sum, 0).has_value();
        const std::optional<Product> product = fusable(sum, takesLeft ? 0 : 1);
        if (!product) return false;

        const std::string type = sum.type();
        const auto negatedIf = [&](bool negate, const std::string& value) {
            return negate ? out.add("fneg {0} {1}", type, value) : value;
        };
        const bool subtracts = sum.opcode == "fsub";
        const std::string factor =
            negatedIf(product->isNegated != (subtracts && !takesLeft), product->multiply->value(0));
        const std::string addend = negatedIf(subtracts && takesLeft, sum.value(takesLeft ? 1 : 0));
        const int bits = type == "half" ? 16 : type == "float" ? 32 : 64;
        out.emit("{0} = call {1} @llvm.fma.f{2}({1} {3}, {1} {4}, {1} {5})", sum.result, type, bits,
                 factor, product->multiply->value(1), addend);
        return true;
    }

private:
    // A struct that an inlined function returned was packed, and is now unpacked.
    const Instruction* fieldOf(const Instruction& extraction) const {
        Words field;  // its number at each level of nesting
        const Instruction* packing = &extraction;
        for (; packing != nullptr && packing->opcode == "extractvalue";
             packing = definitions_.find(packing->value(0)))
            field.insert(field.begin(), packing->operands.begin() + 1, packing->operands.end());
        while (packing != nullptr && packing->opcode == "insertvalue") {
            if (Words(packing->operands.begin() + 2, packing->operands.end()) == field)
                return definitions_.find(packing->value(1));
            packing = definitions_.find(packing->value(0));
        }
        return nullptr;
    }

    std::optional<Product> productIn(const std::string& value) const {
        bool isNegated = false;
        const Instruction* source = definitions_.find(value);
        while (source != nullptr && isOneOf(source->opcode, {"fneg", "bitcast", "extractvalue"})) {
            isNegated = isNegated != (source->opcode == "fneg");
            const std::string& operand = source->operands[0];
            source = source->opcode == "extractvalue"
                         ? fieldOf(*source)
                         : definitions_.find(valueIn(operand.substr(0, operand.find(" to "))));
        }
        if (source == nullptr || source->opcode != "fmul") return std::nullopt;
        return Product{source, isNegated};
    }

    // nvcc works such a value out, rounding each step, before it looks for sums.
    bool isConstant(const std::string& value, int depth = 4) const {
        if (value[0] != '%') return true;
        const Instruction* source = definitions_.find(value);
        return depth > 0 && source != nullptr &&
               isOneOf(source->opcode, {"fadd", "fsub", "fmul", "fdiv"}) &&
               isConstant(source->value(0), depth - 1) && isConstant(source->value(1), depth - 1);
    }

    std::optional<Product> fusable(const Instruction& sum, size_t operand) const {
        const std::optional<Product> product = productIn(sum.value(operand));
        if (!product || product->multiply->type() != sum.type() ||
            neededAlone_.count(product->factors()) > 0 || isConstant(product->multiply->result))
            return std::nullopt;
        return product;
    }

    Definitions definitions_;
    std::set<std::set<std::string>> neededAlone_;  // nvcc fuses no product that is stored, say
};

}  // namespace

void fuseMultiplyAdds(Module& module) {
    for (Function& function : module.functions) {
        const Fuser fuser(function);
        rewrite(function, [&](auto& each, auto& out) { return fuser.fuse(each, out); });
    }
}

}  // namespace primer::emulator::ir
