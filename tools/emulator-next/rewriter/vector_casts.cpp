#include "rewriter/vector_casts.hpp"

namespace primer::emulator {

void watchVectorCast(Tokens& tokens, size_t name) {
    if (!tokens.isOneOf(
            name, {"char4",   "uchar4",       "short2",        "ushort2",   "short4",     "ushort4",
                   "float2",  "int2",         "uint2",         "float4",    "int4",       "uint4",
                   "double2", "long2",        "ulong2",        "longlong2", "ulonglong2", "half2",
                   "__half2", "nv_bfloat162", "__nv_bfloat162"}))
        return;
    const size_t open = name - (tokens[name - 1] == "const" ? 2 : 1);
    const size_t close = name + (tokens[name + 1] == "const" ? 3 : 2);
    if (!tokens.isOneOf(close - 1, {"*", "&"})) return;
    if (tokens[open - 1] == "reinterpret_cast" && tokens[close] == ">") {
        tokens.replace(open - 1, "::primer::emulator::vectorCast");
        return;
    }
    // After a name or a bracket, it may be a function's list of parameters.
    const bool startsOperand =
        tokens.isOneOf(open - 1, {"(", "*", "=", ",", "?", ":", "{", "return"}) &&
        tokens[open - 2] != "operator";
    const bool hasOperand =
        tokens.isOneOf(close + 1, {"(", "&"}) ||
        (tokens.isName(close + 1) && !tokens.isOneOf(close + 1, {"nullptr", "__null", "noexcept"}));
    if (tokens[open] == "(" && tokens[close - 1] == "*" && tokens[close] == ")" && startsOperand &&
        hasOperand) {
        tokens.insertAfter(
            close, "(::primer::emulator::VectorPointer<" + tokens.text(open + 1, close - 1) + ">)");
    }
}

}  // namespace primer::emulator
