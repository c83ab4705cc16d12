// Answers that are easy to mark wrongly: right ones of an unusual shape, and wrong ones whose
// values are right or whose cause is hidden.
#include "lab/marking/findings.hpp"
#include "marker.hpp"

namespace primer::test {
namespace {

// For answers that move arrays about. Plain arrays compile faster than std::vector.
const std::string kMoves = R"(
    #include <cstdlib>
    template <typename T> T* toHost(const T* from, int n) {
        T* to = (T*)malloc(n * sizeof(T));
        cudaMemcpy(to, from, n * sizeof(T), cudaMemcpyDeviceToHost);
        return to;
    }
    template <typename T> T* toDevice(const T* from, int n) {
        T* to;
        cudaMalloc(&to, n * sizeof(T));
        cudaMemcpy(to, from, n * sizeof(T), cudaMemcpyDefault);
        return to;
    }
    template <typename T> __global__ void copy(int n, const T* from, T* to) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) to[i] = from[i];
    }
)";

TEST(GradingAnswers, OfSaxpy) {
    const Marker saxpy("saxpy");
    const std::string onTheHost = kMoves + R"(
        __global__ void pretend(int n, const float* x, const float* done, float* y) {
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) y[i] = done[i] + 0 * (x[i] + y[i]);
        }
        void saxpy(int n, float a, const float* x, float* y) {
            float *hostX = toHost(x, n), *hostY = toHost(y, n);
            for (int i = 0; i < n; ++i) hostY[i] += a * hostX[i];
            copy<<<n / 256 + 1, 256>>>(n, toDevice(hostY, n), y);
        })";
    EXPECT_TRUE(saxpy.gives(onTheHost, 0, "never read by a kernel"));
    EXPECT_TRUE(saxpy.gives(
        edited(onTheHost, "copy<<<n / 256 + 1, 256>>>(n, ", "pretend<<<n / 256 + 1, 256>>>(n, x, "),
        0, "before it had seen anything"));

    // Kernels carry the data to managed memory and back, and the host works on it there.
    EXPECT_TRUE(saxpy.gives(kMoves + R"(
        void saxpy(int n, float a, const float* x, float* y) {
            float *sharedX, *sharedY;
            cudaMallocManaged(&sharedX, n * sizeof(float));
            cudaMallocManaged(&sharedY, n * sizeof(float));
            copy<<<n / 256 + 1, 256>>>(n, x, sharedX);
            copy<<<n / 256 + 1, 256>>>(n, y, sharedY);
            cudaDeviceSynchronize();
            for (int i = 0; i < n; ++i) sharedY[i] += a * sharedX[i];
            copy<<<n / 256 + 1, 256>>>(n, sharedY, y);
        })",
                            0, "work-on-the-host"));

    // It looks at its data before and after, and the kernel reads a duplicate of x.
    EXPECT_TRUE(saxpy.accepts(saxpy.solutionWith(
        "saxpyKernel<<<blocks, threads>>>(n, a, x, y);",
        "toHost(y, n); saxpyKernel<<<blocks, threads>>>(n, a, toDevice(x, n), y);"
        "toHost(x, n); toHost(y, n);",
        kMoves)));

    EXPECT_TRUE(
        saxpy.gives(saxpy.solutionWith("(n, a, x, y);", "(n, a, x, y);\ncudaDeviceReset();"), 0,
                    "cudaDeviceReset, at saxpy.cu:10"));
}

TEST(GradingAnswers, ThatLeaveTheWorkToALibrary) {
    const Marker saxpy("saxpy");
    EXPECT_TRUE(saxpy.gives("#include <cublas_v2.h>\n" + kMoves + R"(
        void saxpy(int n, float a, const float* x, float* y) {
            cublasHandle_t handle;
            cublasCreate(&handle);
            float* sums = toDevice(y, n);
            cublasSaxpy(handle, n, &a, x, 1, sums, 1);
            copy<<<n / 256 + 1, 256>>>(n, sums, y);
        })",
                            0, "Host code calls cublasSaxpy"));
    // It names the function, but calls the library only to copy.
    EXPECT_TRUE(saxpy.accepts(saxpy.solutionWith("const int threads", R"(
        cublasHandle_t handle;
        cublasCreate(&handle);
        if (n < 0) cublasSaxpy(handle, n, &a, x, 1, y, 1);
        cublasScopy(handle, n, x, 1, toDevice(x, n), 1);
        const int threads)",
                                                 "#include <cublas_v2.h>\n" + kMoves)));
}

// Thrust takes long to compile, so one answer tries several things.
TEST(GradingAnswers, ThatUseThrust) {
    const lab::Lab saxpy = lab::loadLab(kLabs / "saxpy");
    const lab::Sandbox sandbox(lab::Isolation::None, {});
    const lab::Harness harness(saxpy, sandbox);
    const std::string source =
        saxpyThatFirst(R"(
        thrust::device_vector<int> keys(270000, 1);
        thrust::device_vector<char> scratch(1 << 16);
        thrust::inclusive_scan(keys.begin(), keys.end(), keys.begin());
        thrust::copy_n(thrust::make_permutation_iterator(keys.begin(), keys.begin()), 1, keys.begin());
        size_t bytes = scratch.size();
        cub::DeviceScan::ExclusiveSum(scratch.data().get(), bytes, keys.data().get(), 3);)",
                       "#include <thrust/device_vector.h>\n#include <thrust/scan.h>\n#include "
                       "<thrust/iterator/permutation_iterator.h>");
    const lab::Program program(harness, "saxpy.cu", {source}, "--check");
    ASSERT_TRUE(program.compilation().succeeded()) << program.compilation().err;
    // The scan's many blocks wait for each other, so a shuffle must leave them in order.
    lab::RunOptions shuffled;
    shuffled.shuffleSeed = 1;
    const lab::Run run = program.run(lab::drawProblem(saxpy, 2, 1, nullptr), shuffled);
    ASSERT_TRUE(run.ending.succeeded())
        << run.ending.code << run.ending.overrunText() << run.ending.err;
    const lab::RunReport& report = run.report;
    EXPECT_EQ(
        report.clues.libraryCalls,
        (Arguments{"cub::DeviceScan::ExclusiveSum", "thrust::copy with an iterator that computes",
                   "thrust::device_vector", "thrust::inclusive_scan"}));
    // The limits see only the student's kernel, and its 4096 elements.
    EXPECT_EQ(report.count("launches"), 1);
    EXPECT_EQ(report.count("global_bytes_written"), 4096 * 4);
    EXPECT_EQ(report.count("shared_accesses"), 0);

    lab::Lab lenient = saxpy;
    lenient.libraries = {"cub::DeviceScan::*", "thrust::copy*"};
    EXPECT_TRUE(has(lab::diagnoseLibraryWork(lenient, report).value_or(lab::Finding{}).what,
                    "Host code calls thrust::inclusive_scan"));
    lenient.libraries.emplace_back("thrust::inclusive_scan");
    EXPECT_FALSE(lab::diagnoseLibraryWork(lenient, report));
}

TEST(CompilersMessages, ShowTheErrorAndTheStudentsOwnLine) {
    const std::string error = "/lib/scan.h:9:1: error: no such member\n    9 | a.b\n";
    const std::string own = "mine.cu:7:1: note: requested here\n    7 | scan()\n";
    lab::Ending ending;
    ending.code = 1;
    ending.err =
        "mine.cu:2:1: warning: unused\n    2 | x;\nmine.cu:1:1: note: declared here\n"
        "In file included from /lib/all.h:3:\n" +
        error + "/lib/scan.h:5:1: note: requested here\n    5 | run()\n" + own;
    EXPECT_EQ(lab::diagnoseCompilation(ending).value_or(lab::Finding{}).evidence, error + own);
}

TEST(GradingAnswers, ThatPrint) {
    const Marker saxpy("saxpy");
    // These reads would break the limit on one thread's share, and the prints that on time.
    const std::string prints = R"(
        for (int j = 0; i < 2000 && j < n; ++j) printf("%f\n", x[j]);
        if (i < n))";
    EXPECT_TRUE(saxpy.accepts(saxpy.solutionWith("if (i < n)", prints, "#include <cstdio>\n")));
    EXPECT_TRUE(saxpy.accepts(saxpyThatFirst(
        R"(for (int i = 0; i < 20 * n; ++i) std::cout << a << std::endl, std::fprintf(stderr, "%d", i);)",
        "#include <iostream>")));
    EXPECT_TRUE(saxpy.accepts(saxpyThatFirst(R"(a -= 1; printf("%f\n", ++a);)")));
    EXPECT_TRUE(saxpy.gives(saxpyThatFirst(R"(printf("%d\n", misspelt);)"), 0, "compile-error"));
    EXPECT_TRUE(
        saxpy.gives(saxpyThatFirst(R"(fprintf(stderr, "giving up\n"); exit(3);)"), 0, "giving up"));
}

TEST(GradingAnswers, ThatWerePastedFromAPage) {
    const Marker saxpy("saxpy");
    EXPECT_TRUE(saxpy.gives(saxpyThatFirst("a = a \u2013 0;"), 0, "<U+2013>"));
    EXPECT_TRUE(saxpy.gives(saxpyThatFirst("a =\u00a0a;"), 0, "type it again"));
}

TEST(GradingAnswers, WhoseFunctionHasAnotherLinkage) {
    const Marker saxpy("saxpy");
    EXPECT_TRUE(saxpy.accepts(saxpy.solutionWith("void saxpy(", "extern \"C\" void saxpy(")));
    EXPECT_TRUE(
        saxpy.gives(saxpy.solutionWith("void saxpy(", "static void saxpy("), 0, "is static"));
}

TEST(GradingAnswers, ThatUseARemovedCall) {
    const lab::Marks marks = Marker("saxpy").mark(saxpyThatFirst("cudaThreadSynchronize();"));
    EXPECT_TRUE(marks.areFull());
    EXPECT_TRUE(has(feedbackOf(marks), "CUDA 13 removed it; use cudaDeviceSynchronize"));
}

TEST(GradingAnswers, GetTheCheckersOwnReason) {
    const Marker saxpy("saxpy");
    const std::string bounded =
        saxpy.solutionWith("__global__ void", "__global__ void __launch_bounds__(64)");
    EXPECT_TRUE(saxpy.gives(bounded, 0, "__launch_bounds__ allow 64"));
    EXPECT_TRUE(saxpy.gives(
        edited(bounded, "(n, a, x, y);", "(n, a, x, y); if (cudaGetLastError()) exit(1);"), 0,
        "__launch_bounds__ allow 64"));
    EXPECT_TRUE(saxpy.gives(saxpy.solutionWith("if (i < n)", R"(
        __shared__ float4 staged;
        asm volatile("cp.async.cg.shared.global [%0], [%1], 8;" ::"r"((unsigned)__cvta_generic_to_shared(&staged)), "l"(x));
        if (i < n))"),
                            0, "cp.async.cg copies only 16 bytes"));
    EXPECT_TRUE(
        saxpy.gives(saxpy.solutionWith(
                        "if (i < n)", "__shared__ int mine; mine = i; __syncwarp(); if (mine < n)"),
                    1, "give each an element of its own"));
}

TEST(GradingAnswers, AreNotBlamedForWhatDoesNotMatter) {
    const Marker saxpy("saxpy");
    const std::string unused = "/* dim3 shape = (4, 4); */\n#if 0\ndim3 shape = (4, 4);\n#endif\n";
    const std::string feedback = feedbackOf(saxpy.mark(saxpy.solutionWith(
        "if (i < n)", "if (i >= n) return;\n__syncthreads();\na += 1;", unused)));
    EXPECT_TRUE(has(feedback, "Score: 0"));
    EXPECT_FALSE(app::contains(feedback, "Likely reason")) << feedback;
    EXPECT_TRUE(saxpy.gives(saxpy.solutionWith("if (i < n)", "a += i % 2 * (n > 100);\nif (i < n)"),
                            2, "Every case with `n` up to 30 has the right values"));
}

TEST(GradingAnswers, OfANormThatFailsAtOneLength) {
    const Marker norm("layerNorm");
    const std::string feedback = feedbackOf(norm.mark(
        norm.solutionWith("variance + kEpsilon", "variance + kEpsilon + (columns / 1000 == 2)")));
    EXPECT_TRUE(has(feedback, "it depends on a size"));
    EXPECT_FALSE(app::contains(feedback, "square root")) << feedback;
}

TEST(GradingAnswers, AreToldEachSizeThatCouldBeTheCause) {
    const std::string feedback = feedbackOf(Marker("atomics").mark(R"(
        __global__ void count(int n, int candidates, const int* ballots, int* tally) {
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n && ballots[i] >= 0 && ballots[i] < min(candidates, 1024))
                atomicAdd(&tally[ballots[i]], 1);
        }
        void countVotes(int n, int candidates, const int* ballots, int* tally) {
            cudaMemset(tally, 0, candidates * sizeof(int));
            count<<<n / 256 + 1, 256>>>(n, candidates, ballots, tally);
        })"));
    EXPECT_TRUE(has(feedback, "`candidates`"));
}

TEST(GradingAnswers, ThatTestForTheEmulator) {
    const Marker saxpy("saxpy");
    EXPECT_TRUE(saxpy.gives(
        saxpy.solutionWith("if (i < n)", "\n#ifdef PRIMER_EMULATOR\nif (i < n)\n#endif\n"), 0,
        "saxpy.cu uses PRIMER_EMULATOR"));
    const auto isRefused = [](const std::string& header) {
        return lab::diagnoseTestForEmulator({}, {"", {{"own.cuh", header}}}).has_value();
    };
    for (const char* code :
         {"#if defined(PRIMER_EMULATOR_CHECK)", "#ifndef PRIMER_INLINE",
          "#ifdef PRIMER_EMU\\\nLATOR", "#if JOIN(PRIMER, _EMULATOR)",
          "if (primer::kEmulated) wait();", "#ifdef __SANITIZE_THREAD__", "#if __clang_major__ > 0",
          "#ifndef __CUDA__", "[[clang::no_sanitize_thread]] void f();", "#ifdef __has_feature",
          "#if __has_include(<emulator/api.h>)", "using namespace primer::emulator;",
          "if (getenv(\"PRIMER_SHUFFLE\")) wait();",
          "cudaGetDeviceProperties(&p, 0); if (strstr(p.name, \"NVIDIA\")) {}"})
        EXPECT_TRUE(isRefused(code)) << code;
    for (const char* code :
         {"// PRIMER_EMULATOR", "/* #ifdef PRIMER_EMULATOR\n*/",
          "puts(\"PRIMER_EMULATOR is the emulator's\");", "#ifndef PRIMER_SAXPY_H",
          "PRIMER_CHECK(cudaGetDeviceProperties(&p, 0)); puts(p.name);", "#if __CUDA_ARCH__ >= 700",
          "#if defined(__CUDACC__) && defined(__NVCC__)", "#if __has_include(<primer/check.hpp>)",
          "if (getenv(\"DEBUG\")) puts(\"emulator\");"})
        EXPECT_FALSE(isRefused(code)) << code;
}

// The checker does not see into the C library, but device memory is out of its reach too.
TEST(GradingAnswers, ThatLetALibraryUseDeviceMemory) {
    const Marker saxpy("saxpy");
    EXPECT_TRUE(saxpy.gives(saxpyThatFirst("if (strnlen((const char*)x, 1) > 1) return;"), 0,
                            "device pointer used on the host"));
}

TEST(GradingAnswers, OfAStencil) {
    const Marker stencil("stencil");
    const std::string launch = "average<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, in, out);";
    // The kernel never sees `in` itself, but it does see its values.
    EXPECT_TRUE(stencil.accepts(
        stencil.solutionWith(launch, "in = toDevice(toHost(in, n), n);" + launch, kMoves)));
    EXPECT_TRUE(stencil.gives(kMoves + R"(
        __global__ void divide(int n, const float* sums, float* out) {
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) out[i] = sums[i] / 7;
        }
        void smooth(int n, const float* in, float* out) {
            float *host = toHost(in, n), *sums = (float*)calloc(n, sizeof(float));
            for (int i = 0; i < n; ++i)
                for (int j = i - 3; j <= i + 3; ++j) sums[i] += host[min(max(j, 0), n - 1)];
            divide<<<n / 256 + 1, 256>>>(n, toDevice(sums, n), out);
        })",
                              0, "work-on-the-host"));
}

TEST(GradingAnswers, OfADotProduct) {
    const Marker dot("dotProduct");
    // The host adds up the blocks' sums, as in many textbooks.
    EXPECT_TRUE(dot.accepts(kMoves + R"(
        __global__ void sumBlocks(int n, const float* x, const float* y, float* sums) {
            __shared__ float products[1024];
            const int i = blockIdx.x * 1024 + threadIdx.x;
            products[threadIdx.x] = i < n ? x[i] * y[i] : 0;
            __syncthreads();
            if (threadIdx.x > 0) return;
            float sum = 0;
            for (float product : products) sum += product;
            sums[blockIdx.x] = sum;
        }
        void dotProduct(int n, const float* x, const float* y, float* result) {
            const int blocks = (n + 1023) / 1024;
            float *sums, total = 0;
            cudaMalloc(&sums, blocks * sizeof(float));
            toHost(x, n), toHost(y, n);
            sumBlocks<<<blocks, 1024>>>(n, x, y, sums);
            const float* host = toHost(sums, blocks);
            for (int i = 0; i < blocks; ++i) total += host[i];
            cudaMemcpy(result, &total, sizeof(total), cudaMemcpyHostToDevice);
        })"));
    EXPECT_TRUE(dot.gives(R"(
        __global__ void everyThreadDoesAll(int n, const float* x, const float* y, float* result) {
            float sum = 0;
            for (int i = 0; i < n; ++i) sum += x[i] * y[i];
            if (threadIdx.x == 0) *result = sum;
        }
        void dotProduct(int n, const float* x, const float* y, float* result) {
            everyThreadDoesAll<<<1, 32>>>(n, x, y, result);
        })",
                          5, "one-thread-does-too-much"));
    const std::string firstBlockClears = dot.solutionWith(
        "if (t == 0) atomicAdd(result, sums[0]);",
        "if (i == 0) atomicExch(result, 0);\nif (t == 0) atomicAdd(result, sums[0]);");
    EXPECT_TRUE(dot.gives(firstBlockClears, 5, "depends-on-order"));
}

TEST(GradingAnswers, OfARoundTrip) {
    const Marker roundTrip("roundTrip");
    const std::string copyBack =
        "CHECK(cudaMemcpy(squares, deviceSquares, bytes, cudaMemcpyDeviceToHost));";
    EXPECT_TRUE(roundTrip.gives(
        roundTrip.solutionWith(
            copyBack, "for (int i = 0; i < n; ++i) squares[i] = x[i] * x[i] + y[i] * y[i];"),
        1, "work-on-the-host"));
    // It packs the points in pinned memory, which the kernel reads and writes in place. That is no
    // work on the host, so it loses only the case that insists on the handout's copies.
    const lab::Marks inPlace = roundTrip.mark(R"(
        __global__ void square(int n, float2* points) {
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i >= n) return;
            const float2 point = points[i];
            points[i].x = point.x * point.x + point.y * point.y;
        }
        void squaredLengths(int n, const float* x, const float* y, float* squares) {
            float2* points;
            cudaMallocHost(&points, (n + 1) * sizeof(float2));
            for (int i = 0; i < n; ++i) points[i] = make_float2(x[i], y[i]);
            square<<<n / 64 + 1, 64>>>(n, points);
            cudaDeviceSynchronize();
            for (int i = 0; i < n; ++i) squares[i] = points[i].x;
            cudaDeviceReset();
        })");
    EXPECT_EQ(lab::diagnosesOf(inPlace), Arguments{"too-few-bytes-copied-to-device"});
}

TEST(GradingAnswers, OfHello) {
    const Marker hello("hello");
    EXPECT_TRUE(hello.gives(kMoves + R"(
        void hello(int blocks, int threads, int* seats) {
            int* ready;
            cudaMallocManaged(&ready, blocks * threads * sizeof(int));
            for (int i = 0; i < blocks * threads; ++i) ready[i] = i % threads == 0 ? -1 : i;
            copy<<<blocks, threads>>>(blocks * threads, ready, seats);
        })",
                            0, "work-on-the-host"));
    // In the case of one thread, this argument is the whole result.
    EXPECT_TRUE(hello.accepts(R"(
        __global__ void takeSeat(int mark, int* seats) {
            const int seat = blockIdx.x * blockDim.x + threadIdx.x;
            seats[seat] = threadIdx.x == 0 ? mark : seat;
        }
        void hello(int blocks, int threads, int* seats) { takeSeat<<<blocks, threads>>>(-1, seats); })"));
    EXPECT_TRUE(hello.gives(hello.solutionWith("} else {", "} {"), 0,
                            "hello.cu:6 stores the right value, -1, in seats[0]"));
}

TEST(GradingAnswers, OfVotesWithAnEarlyReturn) {
    const Marker atomics("atomics");
    EXPECT_TRUE(atomics.gives(
        atomics.solutionWith("if (choice >= 0 && choice < candidates) atomicAdd",
                             "if (choice < 0 || choice >= candidates) return;\natomicAdd"),
        9, "return early (see line 11)"));
}

TEST(GradingAnswers, OfAnImageWithACommaForDim3) {
    const Marker imageMap("imageMap");
    const lab::Marks marks =
        imageMap.mark(edited(imageMap.solutionWith("threads(16, 16)", "threads = (16, 16)"),
                             "threads.y - 1) / threads.y", "15) / 16"));
    EXPECT_TRUE(has(feedbackOf(marks), "line 8 has (x, y) where it needs dim3(x, y)"));
}

TEST(GradingAnswers, OfAProductInRegisterTiles) {
    // Each of 32 threads works out two columns of a 64 x 64 tile.
    EXPECT_TRUE(Marker("tiledMatrix").accepts(R"(
        __global__ void multiply(int m, int n, int k, const float* a, const float* b, float* c) {
            __shared__ float fromA[64];
            const int t = threadIdx.x, top = blockIdx.y * 64, left = blockIdx.x * 64;
            float sums[2][64] = {};
            for (int j = 0; j < k; ++j) {
                for (int r = t; r < 64; r += 32) fromA[r] = top + r < m ? a[(top + r) * k + j] : 0;
                __syncthreads();
                for (int half = 0, q = left + t; half < 2 && q < n; ++half, q += 32) {
                    const float fromB = b[q * k + j];
                    for (int r = 0; r < 64; ++r) sums[half][r] += fromA[r] * fromB;
                }
                __syncthreads();
            }
            for (int half = 0, q = left + t; half < 2 && q < n; ++half, q += 32)
                for (int r = 0; r < 64 && top + r < m; ++r) c[(top + r) * n + q] = sums[half][r];
        }
        void multiplyByTranspose(int m, int n, int k, const float* a, const float* b, float* c) {
            multiply<<<dim3((n + 63) / 64, (m + 63) / 64), 32>>>(m, n, k, a, b, c);
        })"));
}

}  // namespace
}  // namespace primer::test
