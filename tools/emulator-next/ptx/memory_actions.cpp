#include <algorithm>
#include <cstring>

#include "libraries/async_copies.hpp"
#include "ptx/actions.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator::ptx {
namespace {

size_t countOf(const Execution& x) {
    return x.has("v4") ? 4 : x.has("v2") ? 2 : 1;
}

bool isOrdered(const Execution& x) {
    return x.has("relaxed") || x.has("acquire") || x.has("release");
}

char* checkedAddress(const Execution& x, size_t operand, size_t bytes) {
    char* address = addressIn(x, operand, x.has("shared"));
    if (x.has("global") && isInSharedMemory(address)) {
        refuse(x.origin(), "not a global address",
               std::string(x.origin().function) + " is given an address in shared memory.",
               "use .shared in place of .global, and convert the pointer with "
               "__cvta_generic_to_shared.");
    }
    requireAligned(address, bytes, x.origin());
    return address;
}

// Returns the old value. `change` gets it, and says what is to replace it.
template <typename Change>
Word changeAtomically(const Execution& x, char* address, size_t bytes, Atomic kind, Change change) {
    if (x.has("release") || x.has("acq_rel")) fence(scopeOf(x));
    if (kind != Atomic::Extreme) notePoll(address, bytes);
    watchAtomic(address, bytes, kind, scopeOf(x), x.origin());
    Word old = 0;
    std::memcpy(&old, address, bytes);
    Word updated = change(old);
    while (!compareAndSwap(address, &old, &updated, bytes)) updated = change(old);
    return old;
}

Word sumOf(const Execution& x, Word a, Word b, const char* address) {
    const Type type = x.type();
    if (type.isInteger()) return a + b;
    if (type.bits == 32) {
        return wordOf(atomicSum(Bits<float>{a}.value, Bits<float>{b}.value,
                                isInSharedMemory(address) ? Target::Shared : Target::Global));
    }
    Word sum = 0;
    for (int part = 0; part <= int{type.isPair}; ++part)
        sum |= bitsOf(realIn(a, type, part) + realIn(b, type, part), type) << 16 * part;
    return sum;
}

}  // namespace

char* addressIn(const Execution& x, size_t operand, bool isShared) {
    const Word sum = x.bits(operand, 0) + x.bits(operand, 1) + x.bits(operand, 2);
    if (!isShared) return reinterpret_cast<char*>(sum);  // NOLINT(performance-no-int-to-ptr)
    auto* address = static_cast<char*>(sharedAt(static_cast<uint32_t>(sum)));
    requireShared(address, x.origin());
    return address;
}

Scope scopeOf(const Execution& x) {
    return x.has("cta") ? Scope::Block : Scope::Device;
}

void convertAddress(const Execution& x) {
    const Word window = x.has("shared") ? reinterpret_cast<Word>(sharedAt(0)) : 0;
    x.set(x.has("to") ? x.bits(1) - window : x.bits(1) + window);
}

void load(const Execution& x) {
    x.requireLength(0, countOf(x));
    const size_t size = x.type().bytes();
    const size_t bytes = size * countOf(x);
    char* address = checkedAddress(x, 1, bytes);
    if (isOrdered(x)) {
        watchAtomicLoad(address, bytes, scopeOf(x), x.origin());
    } else if (x.has("volatile")) {
        stepWithWarp();
        notePoll(address, bytes);
        watch(address, bytes, Access::Kind::Read, x.origin(), Access::Manner::Volatile);
    } else {
        watch(address, bytes, Access::Kind::Read, x.origin());
    }
    Word values[4]{};
    std::memcpy(values, address, bytes);  // at once, as another core may be storing it
    for (size_t i = 0; i < countOf(x); ++i) {
        Word value = 0;
        std::memcpy(&value, reinterpret_cast<char*>(values) + i * size, size);
        x.set(integerIn(value, x.type()), i);
    }
}

void store(const Execution& x) {
    x.requireLength(1, countOf(x));
    const size_t size = x.type().bytes();
    const size_t bytes = size * countOf(x);
    char* address = checkedAddress(x, 0, bytes);
    if (x.has("release")) fence(scopeOf(x));
    if (x.has("volatile")) stepWithWarp();
    if (isOrdered(x)) {
        watchAtomic(address, bytes, Atomic::Exchange, scopeOf(x), x.origin());
    } else {
        watch(address, bytes, Access::Kind::Write, x.origin(),
              x.has("volatile") ? Access::Manner::Volatile : Access::Manner::Explicit);
    }
    Word values[4]{};
    for (size_t i = 0; i < countOf(x); ++i) {
        const Word value = x.bits(1, i);
        std::memcpy(reinterpret_cast<char*>(values) + i * size, &value, size);
    }
    std::memcpy(address, values, bytes);
}

void update(const Execution& x, size_t addressOperand) {
    char* address = checkedAddress(x, addressOperand, x.type().bytes());
    const Wide b = x.integer(addressOperand + 1);
    const auto change = [&](Word old) -> Word {
        const Wide a = integerIn(old, x.type());
        if (x.has("add")) return sumOf(x, old, x.bits(addressOperand + 1), address);
        if (x.has("inc")) return a >= b ? 0 : a + 1;
        if (x.has("dec")) return a == 0 || a > b ? b : a - 1;
        if (x.has("min") || x.has("max")) return (a < b) == x.has("min") ? a : b;
        if (x.has("cas")) return a == b ? x.bits(addressOperand + 2) : old;
        return x.has("and") ? a & b : x.has("or") ? a | b : x.has("xor") ? a ^ b : b;
    };
    const Atomic kind = x.has("exch")                                 ? Atomic::Exchange
                        : x.has("min") || x.has("max")                ? Atomic::Extreme
                        : x.has("cas") || x.has("and") || x.has("or") ? Atomic::Conditional
                                                                      : Atomic::Accumulate;
    const Word old = changeAtomically(x, address, x.type().bytes(), kind, change);
    if (addressOperand > 0) x.set(old);
}

void startCopy(const Execution& x) {
    const size_t bytes = static_cast<uint32_t>(x.bits(2));
    if (x.has("cg") && bytes != 16) {
        refuse(x.origin(), "invalid PTX",
               "cp.async.cg copies only 16 bytes. nvcc refuses this too.",
               "use cp.async.ca for 4 or 8 bytes.");
    }
    size_t sourceBytes = x.operands() > 3 ? static_cast<uint32_t>(x.bits(3)) : bytes;
    if (x.isPredicate(3)) sourceBytes = (sourceBytes & 1) != 0 ? 0 : bytes;
    copyAsync(addressIn(x, 0, true), addressIn(x, 1, false), bytes, sourceBytes, x.origin());
}

}  // namespace primer::emulator::ptx
