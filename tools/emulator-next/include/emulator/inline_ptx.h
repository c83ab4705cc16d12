// asm("add.s32 %0, %1, 1;" : "=r"(b) : "r"(a))  becomes  run("add.s32 %0, %1, 1;", out(b), in(a)).
#pragma once

#include <type_traits>

#include "warp.h"

namespace primer {
namespace emulator {
namespace ptx {

void interpret(const char* text, Word* operands, size_t count);

struct Input {
    Word bits;
    PRIMER_INLINE void receive(Word) const {}
};

template <typename T>
struct Output {
    Word bits;
    T* variable;
    PRIMER_INLINE void receive(Word result) const {
        *variable = Bits<typename std::remove_volatile<T>::type>{result}.value;
    }
};

// A negative offset keeps its sign when it is added to a 64-bit address.
template <typename T>
PRIMER_INLINE Input in(T value) {
    const Word bits = wordOf(value);
    const Word sign =
        std::is_integral<T>::value && std::is_signed<T>::value ? Word(1) << (8 * sizeof(T) - 1) : 0;
    return {(bits ^ sign) - sign};
}
template <typename T>
PRIMER_INLINE Output<T> out(T& variable) {
    return {0, &variable};
}
template <typename T>
PRIMER_INLINE Output<T> inOut(T& variable) {
    return {in(variable).bits, &variable};
}

template <typename... Operands>
PRIMER_INLINE void run(const char* text, Operands... operands) {
    Word words[] = {operands.bits..., 0};
    interpret(text, words, sizeof...(operands));
    const Word* next = words;
    const int inOrder[] = {(operands.receive(*next++), 0)..., 0};
    (void)inOrder, (void)next;
}

}  // namespace ptx
}  // namespace emulator
}  // namespace primer
