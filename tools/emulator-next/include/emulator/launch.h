// What the rewriter turns a kernel and its launch into.
#pragma once

#include <type_traits>
#ifdef PRIMER_EMULATOR_PROFILE
#include <typeinfo>
#endif

#include "kernel.h"

namespace primer {
namespace emulator {

// kernel<<<grid, block>>>(arguments) becomes (Launch(grid, block), kernel(arguments)). The call is
// left alone, so overloads, templates and default arguments work as they do under nvcc.
class Launch {
public:
    Launch(dim3 gridShape, dim3 blockShape, size_t dynamicSharedBytes = 0,
           cudaStream_t inStream = nullptr);
    ~Launch();
    Launch(const Launch&) = delete;
    Launch& operator=(const Launch&) = delete;

    dim3 grid;
    dim3 block;
    size_t sharedBytes;
    cudaStream_t stream;
    const void* site;

private:
    Launch* outer_;  // working out the arguments may launch other kernels
};

// There is one for each __global__ function, and its address identifies the kernel.
struct Kernel {
    const char* name;
    int maxThreads;
    size_t staticSharedBytes;
    void (*runThread)(void* const* arguments);
    const char* mangledTag;  // for the profiler, which finds a template's arguments in it
};

// `Tag` is a type that the rewriter declares inside the kernel.
template <typename Tag>
struct KernelOf {
    static Kernel kernel;
};
template <typename Tag>
Kernel KernelOf<Tag>::kernel;

struct Argument {
    const volatile void* address;
    size_t bytes;
    bool isReference;
};

// Launches the kernel with the innermost Launch's sizes.
void callKernel(Kernel& kernel, const Kernel& description, const Argument* arguments, size_t count);

constexpr int launchBounds(int maxThreads = 1024, int /*minBlocks*/ = 0) {
    return maxThreads;
}

// A GPU copies a kernel's arguments as bytes. No constructor or destructor runs in its threads.
template <typename T, bool isPlain = std::is_trivially_copy_constructible<T>::value>
struct Passing {
    using Parameter = T;
    static PRIMER_INLINE T& from(void* bytes) { return *static_cast<T*>(bytes); }
};
template <typename T>
struct Passing<T, false> {
    struct Copy {
        alignas(T) char bytes[sizeof(T)];
    };
    using Parameter = T&;
    PRIMER_UNWATCHED static T& from(void* bytes, Copy&& copy = Copy()) {
        for (size_t i = 0; i < sizeof(T); ++i) copy.bytes[i] = static_cast<char*>(bytes)[i];
        return reinterpret_cast<T&>(copy);
    }
};
template <typename T>
struct Passing<T&, true> {
    using Parameter = T&;
    PRIMER_UNWATCHED static T& from(void* bytes) { return **static_cast<T**>(bytes); }
};
template <typename T>
using Parameter = typename Passing<T>::Parameter;

// std::index_sequence, for programs in C++11.
template <size_t... indices>
struct Indices {};
template <size_t count, size_t... indices>
struct CountTo : CountTo<count - 1, count - 1, indices...> {};
template <size_t... indices>
struct CountTo<0, indices...> {
    using Type = Indices<indices...>;
};

template <typename Body, typename Order, typename... Types>
struct ThreadOf;
template <typename Body, size_t... indices, typename... Types>
struct ThreadOf<Body, Indices<indices...>, Types...> {
    PRIMER_UNWATCHED static void run(void* const* arguments) {
        // The lambda captures nothing, so any address serves as its object.
        (*reinterpret_cast<const Body*>(arguments))(Passing<Types>::from(arguments[indices])...);
    }
};

// void k(int n) { body } becomes
// void k(int a) { runKernel<Tag, int>("k", bound, [](Parameter<int> n) { body }, a); }
template <typename Tag, typename... Types, typename Body>
void runKernel(const char* name, int maxThreads, const Body&,
               typename std::remove_reference<Types>::type&... values) {
    using Thread = ThreadOf<Body, typename CountTo<sizeof...(Types)>::Type, Types...>;
    const Argument arguments[] = {
        {__builtin_addressof(values), sizeof(Types), std::is_reference<Types>::value}..., {}};
#if defined(PRIMER_EMULATOR_PROFILE) && defined(__GXX_RTTI)
    const char* mangledTag = typeid(Tag*).name();
#else
    const char* mangledTag = nullptr;
#endif
    callKernel(KernelOf<Tag>::kernel, {name, maxThreads, 0, Thread::run, mangledTag}, arguments,
               sizeof...(Types));
}

}  // namespace emulator
}  // namespace primer
