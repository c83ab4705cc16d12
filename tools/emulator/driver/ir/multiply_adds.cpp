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
    const Instruction* multiply;
    bool isNegated;
};

class Fuser {
public:
    explicit Fuser(Function& function) : function_(function), definitions_(function) {
        for (const Instruction& user : function.body) {
            if (isOneOf(user.opcode, {"fneg", "bitcast", "insertvalue", "extractvalue"}) ||
                user.opcode[0] == '#')
                continue;
            for (const std::string& value : namesIn(app::join(user.operands, ","), '%')) {
                const std::optional<Product> product = productIn(value);
                if (product && !isFloatSum(user)) neededAlone_.insert(product->multiply);
            }
        }
    }

    Instructions fused() {
        Instructions body;
        for (const Instruction& instruction : function_.body) {
            if (!isFloatSum(instruction) || !fuse(instruction, body)) body.push_back(instruction);
        }
        return body;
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
            neededAlone_.count(product->multiply) > 0 || isConstant(product->multiply->result))
            return std::nullopt;
        return product;
    }

    bool fuse(const Instruction& sum, Instructions& body) {
        const std::optional<Product> left = fusable(sum, 0);
        const std::optional<Product> right = fusable(sum, 1);
        if (!left && !right) return false;
        const bool takesLeft = left.has_value();
        const Product product = takesLeft ? *left : *right;
        const bool subtracts = sum.opcode == "fsub";

        const std::string type = sum.type();
        const auto operand = [&](const std::string& value, bool negate) {
            const std::string typed = type + ' ' + value;
            return negate ? type + ' ' + function_.append(body, "fneg " + typed, sum.location)
                          : typed;
        };
        const Words operands{
            operand(product.multiply->value(0), product.isNegated != (subtracts && !takesLeft)),
            operand(product.multiply->value(1), false),
            operand(sum.value(takesLeft ? 1 : 0), subtracts && takesLeft)};
        body.emplace_back(sum.result + " = call " + type + " @llvm.fma." +
                              (type == "half"    ? "f16("
                               : type == "float" ? "f32("
                                                 : "f64(") +
                              app::join(operands, ", ") + ')',
                          sum.location);
        return true;
    }

    Function& function_;
    Definitions definitions_;
    std::set<const Instruction*> neededAlone_;  // products that are stored, say. nvcc fuses none.
};

}  // namespace

void fuseMultiplyAdds(Module& module) {
    module.declare("declare half @llvm.fma.f16(half, half, half)");
    module.declare("declare float @llvm.fma.f32(float, float, float)");
    module.declare("declare double @llvm.fma.f64(double, double, double)");
    for (Function& function : module.functions) function.body = Fuser(function).fused();
}

}  // namespace primer::emulator::ir
