#include "model/operation.hpp"

#include <cstring>

namespace primer::emulator {

KernelArguments::KernelArguments(const Argument* arguments, size_t count) {
    const auto sizeOf = [](const Argument& argument) {
        return argument.isReference ? sizeof(void*) : argument.bytes;
    };
    const auto slotsFor = [](size_t size) { return (size + sizeof(Slot) - 1) / sizeof(Slot); };

    size_t slots = 0;
    for (size_t i = 0; i < count; ++i) slots += slotsFor(sizeOf(arguments[i]));
    storage_ = std::make_shared<std::vector<Slot>>(slots);

    Slot* next = storage_->data();
    for (size_t i = 0; i < count; ++i) {
        const Argument& argument = arguments[i];
        const void* address = const_cast<const void*>(argument.address);
        const size_t size = sizeOf(argument);
        std::memcpy(next, argument.isReference ? static_cast<const void*>(&address) : address,
                    size);
        addresses_.push_back(next);
        values_.push_back({next->bytes, size, argument.isReference ? argument.bytes : 0});
        next += slotsFor(size);
    }
    addresses_.push_back(nullptr);  // so that even an empty list has an address
}

}  // namespace primer::emulator
