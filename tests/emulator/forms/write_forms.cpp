// Prints forms.inc: a use of every form that the table's patterns allow, for forms.cu to run.
#include <algorithm>
#include <iostream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace {

using Words = std::vector<std::string>;

struct Row {
    const char* pattern;
    const char* operands;
};

#define FORM(pattern, operands, ...) {pattern, operands},
const Row kComputingRows[] = {
#include "ptx/arithmetic.def"
#include "ptx/tensor_cores.def"
};
const Row kAllRows[] = {
#include "ptx/instructions.def"
};

constexpr size_t kFormsInKernel = 40;
constexpr int kBytesInColumn = 2048 * 8;
constexpr int kColumnsInPool = 24;

Words split(const std::string& text, char separator) {
    Words words;
    std::istringstream stream(text + separator);
    for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
    return words;
}

bool contains(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

bool isOneOf(const std::string& word, const std::string& list) {
    return contains(" " + list + " ", " " + word + " ");
}

// An atomic's order and scope do not change its result, so they are left out.
Words expand(const std::string& pattern) {
    Words forms{""};
    for (const std::string& part : split(pattern, '.')) {
        if (contains(part, "relaxed") || contains(part, "gpu|")) continue;
        Words longer;
        for (const std::string& form : forms) {
            for (const std::string& choice :
                 split(part[0] == '{' ? part.substr(1, part.size() - 2) : part, '|'))
                longer.push_back(form + (form.empty() || choice.empty() ? "" : ".") + choice);
        }
        forms = longer;
    }
    return forms;
}

// In the order of kPools in forms.cu.
int poolOf(const std::string& type) {
    if (type == "f16" || type == "f16x2") return 3;
    if (type == "bf16" || type == "bf16x2") return 4;
    if (type == "f32" || type == "tf32") return 5;
    if (type == "f64") return 6;
    return contains(type, "64") ? 2 : contains(type, "32") || type == "pred" ? 1 : 0;
}

int bitsOf(const std::string& type) {
    return contains(type, "64") ? 64 : contains(type, "32") || contains(type, "x2") ? 32 : 16;
}

// One form with the loads of its sources and the stores of its results.
class Use {
public:
    Use(const std::string& form, const std::string& operands, int firstSlot)
        : form_(form), parts_(split(form, '.')), slot_(firstSlot) {
        for (const std::string& part : parts_) {
            if (isOneOf(part,
                        "b16 b32 b64 u8 u16 u32 u64 s8 s16 s32 s64 f16 f16x2 bf16 bf16x2 tf32 f32 "
                        "f64 pred"))
                types_.push_back(part);
        }
        const Words all = split(operands, ' ');
        // A lone source needs no pairs of edge values, and gets more random ones.
        column_ = all.size() == 2 && !contains(operands, "[]") && !isTensor() ? 3 : 0;
        if (form.rfind("__nv_", 0) == 0) {
            writeCall(all);
        } else {
            writeAssembly(all);
        }
    }

    bool isTensor() const { return isOneOf(parts_[0], "ldmatrix stmatrix mma wmma"); }
    int endSlot() const { return slot_; }
    const std::string& code() const { return code_; }

private:
    std::string typeOf(const std::string& name) const {
        if (name == "wide") return bitsOf(types_[0]) == 16 ? "b32" : "b64";
        return name.size() == 1 ? types_.at(std::stoul(name)) : name;
    }

    int nextSource(const std::string& type) {
        const int pool = poolOf(type) + (isTensor() ? 7 : 0);
        return (pool * kColumnsInPool + column_++) * kBytesInColumn;
    }

    std::string declare(const std::string& type) {
        std::string name = "x" + std::to_string(registers_++);
        before_ += ".reg ." + type + " " + name + "; ";
        return name;
    }

    // cvt's integers are in registers that are too wide, as compilers often leave them.
    std::string registerTypeOf(const std::string& type) const {
        const bool isWidened = parts_[0] == "cvt" && poolOf(type) < 3 && !contains(form_, "bf16");
        return "b" + std::to_string(isWidened ? 64 : bitsOf(type));
    }

    std::string source(const std::string& type) {
        const std::string held = registerTypeOf(type == "pred" ? "b32" : type);
        std::string name = declare(held);
        before_ +=
            "ld.global." + held + " " + name + ", [%0+" + std::to_string(nextSource(type)) + "]; ";
        if (type != "pred") return name;
        std::string predicate = declare("pred");
        before_ += "setp.lt.s32 " + predicate + ", " + name + ", 0; ";
        return predicate;
    }

    std::string result(const std::string& type) {
        const std::string held = registerTypeOf(type == "pred" ? "b32" : type);
        const std::string name = declare(held);
        std::string written = type == "pred" ? declare("pred") : name;
        if (type == "pred") after_ += "selp.b32 " + name + ", 1, 0, " + written + "; ";
        after_ += "st.global." + held + " [%1+" + std::to_string(slot_++ * kBytesInColumn) + "], " +
                  name + "; ";
        return written;
    }

    // An atomic works on the lane's own word, and a matrix is in the warp's tile.
    std::string address() {
        const std::string name = declare("b64");
        before_ +=
            (contains(form_, "shared") ? "cvta.to.shared.u64 " : "mov.b64 ") + name + ", %2; ";
        if (!isTensor()) {
            const std::string type = types_.back();
            const std::string held = registerTypeOf(type);
            const std::string first = source(type);
            before_ += "st." + held + " [%2], " + first + "; ";
            const std::string earlier = std::move(after_);
            after_.clear();
            const std::string last = result(type);
            after_ = earlier + "ld." + held + " " + last + ", [%2]; " + after_;
        }
        return "[" + name + "]";
    }

    void addCarry() {
        const std::string in = source("u32");
        before_ += "add.cc.u32 " + in + ", " + in + ", " + in + "; ";
        const std::string earlier = std::move(after_);
        after_.clear();
        const std::string out = result("u32");
        after_ = "addc.u32 " + out + ", 0, 0; " + earlier + after_;
    }

    std::string operand(std::string text, bool isLast) {
        if (text == "[]") return address();
        if (text == "u32?") return "48";  // a tile's stride
        if (isLast && parts_[0] == "lop3") return "0xd2";
        if (isLast && isOneOf(parts_[0], "shfl vote match redux")) return "-1";
        const bool isResult = text[0] == '=';
        text.erase(0, isResult ? 1 : 0);
        const std::string type = typeOf(text.substr(0, text.find_first_of("*|")));
        const auto one = [&] { return isResult ? result(type) : source(type); };
        if (contains(text, "|")) {
            const std::string first = one();
            return first + "|" + result("pred");
        }
        if (!contains(text, "*") || text.back() == '*') return one();
        const int count = text.back() != 'v'       ? text.back() - '0'
                          : contains(form_, ".x4") ? 4
                          : contains(form_, ".x2") ? 2
                                                   : 1;
        std::string list = "{" + one();
        for (int index = 1; index < count; ++index) list += ", " + one();
        return list + "}";
    }

    void writeAssembly(const Words& operands) {
        std::string list;
        for (const std::string& each : operands) {
            if (contains(each, "carry")) {
                addCarry();
            } else {
                list += (list.empty() ? " " : ", ") + operand(each, &each == &operands.back());
            }
        }
        const bool usesTile = isTensor() && std::count(operands.begin(), operands.end(), "[]") != 0;
        const std::string tile =
            contains(form_, "shared") || contains(form_, "matrix") ? "shared" : "global";
        const std::string place = !usesTile             ? " + threadIdx.x"
                                  : parts_[0] == "wmma" ? ""
                                                        : " + threadIdx.x * 7 % 32 * 6";
        if (usesTile) code_ = "fill(" + tile + "); ";
        const std::string opcode =
            form_.rfind("primer.", 0) == 0 ? "\" OWN \"" + form_.substr(7) : form_;
        code_ += "asm volatile(\"{ " + before_ + opcode + list + "; " + after_ +
                 R"(}" :: "l"(in), "l"(out), "l"()" + tile + place + R"() : "memory");)";
        if (usesTile && operands[0] == "[]")
            code_ += " out[" + std::to_string(slot_++) + " * kSamples] = digestOf(" + tile + ");";
    }

    void writeCall(const Words& operands) {
        const std::map<std::string, std::string> names{
            {"f32", "float"}, {"f64", "double"}, {"s32", "int"}};
        code_ = "*(" + names.at(operands[0].substr(1)) + "*)(out + " + std::to_string(slot_++) +
                " * kSamples) = " + form_.substr(5) + "(";
        for (size_t index = 1; index < operands.size(); ++index) {
            code_ += (index == 1 ? "*(const " : ", *(const ") + names.at(operands[index]) +
                     "*)(in + " + std::to_string(nextSource(operands[index]) / 8) + ")";
        }
        code_ += ");";
    }

    std::string form_;
    Words parts_;
    Words types_;
    int slot_;
    int column_ = 0;
    int registers_ = 0;
    std::string before_;
    std::string after_;
    std::string code_;
};

}  // namespace

int main() {
    std::vector<Row> rows(std::begin(kComputingRows), std::end(kComputingRows));
    for (const Row& row : kAllRows) {
        const Words parts = split(row.pattern, '.');
        if (isOneOf(parts.at(parts[0] == "primer" ? 1 : 0), "atom red shfl vote match redux"))
            rows.push_back(row);
    }
    std::set<std::string> seen;
    std::string table;
    size_t kernels = 0;
    size_t inKernel = 0;
    int slot = 0;
    bool wasTensor = false;
    for (const Row& row : rows) {
        for (const std::string& form : expand(row.pattern)) {
            if (!seen.insert(form).second) continue;
            const bool isTensor = Use(form, row.operands, 0).isTensor();
            if (kernels == 0 || inKernel == kFormsInKernel || isTensor != wasTensor) {
                std::cout << (kernels == 0 ? "" : "}\n") << "KERNEL(forms" << kernels << ")\n";
                ++kernels;
                inKernel = slot = 0;
            }
            const Use use(form, row.operands, slot);
            std::cout << "    " << use.code() << "\n";
            table += "    {\"" + form + "\", forms" + std::to_string(kernels - 1) + ", " +
                     std::to_string(slot) + ", " + std::to_string(use.endSlot()) +
                     (isTensor ? ", kTensorSamples},\n" : ", kSamples},\n");
            slot = use.endSlot();
            wasTensor = isTensor;
            ++inKernel;
        }
    }
    std::cout << "}\nconst Form kForms[] = {\n" << table << "};\n";
}
