// Flags: -arch=sm_90
// The instructions that compute nothing from their operands, which ../../forms therefore leaves
// out.
#include "digest.cuh"

// clang-format off
#define DO(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")
#define WORD(text, ...)                                             \
    do {                                                            \
        uint32_t d;                                                 \
        asm volatile(text : "=r"(d) : __VA_ARGS__ : "memory");      \
        table.add(text, d);                                         \
    } while (false)
#define TEST(text, ...) WORD("{.reg .pred p; " text " selp.b32 %0, 1, 0, p;}", __VA_ARGS__)
#define SPECIAL(name) WORD("mov.u32 %0, %%" name ";", "n"(0))

__constant__ uint32_t fixed[2] = {5, 6};

__global__ void specialRegisters(Table table) {
    // A table has a column for each x, so one slice of the launch fills it.
    if (threadIdx.y != 1 || threadIdx.z != 2 || blockIdx.y != 3 || blockIdx.z != 1) return;
    SPECIAL("tid.x"); SPECIAL("tid.y"); SPECIAL("tid.z"); SPECIAL("ntid.x"); SPECIAL("ntid.y"); SPECIAL("ntid.z");
    SPECIAL("ctaid.x"); SPECIAL("ctaid.y"); SPECIAL("ctaid.z"); SPECIAL("nctaid.x"); SPECIAL("nctaid.y"); SPECIAL("nctaid.z");
    SPECIAL("laneid"); SPECIAL("lanemask_eq"); SPECIAL("lanemask_le"); SPECIAL("lanemask_lt"); SPECIAL("lanemask_ge");
    SPECIAL("lanemask_gt"); SPECIAL("dynamic_smem_size");
    TEST(".reg .b32 a, b; mov.u32 a, %%warpid; mov.u32 b, %%nwarpid; setp.lt.u32 p, a, b;", "n"(0));
    TEST(".reg .b32 a, b; mov.u32 a, %%smid; mov.u32 b, %%nsmid; setp.lt.u32 p, a, b;", "n"(0));
    TEST(".reg .b32 a; mov.u32 a, %%total_smem_size; setp.ge.u32 p, a, 100;", "n"(0));
    TEST(".reg .b64 a, b; mov.u64 a, %%clock64; nanosleep.u32 50; mov.u64 b, %%clock64; setp.lt.u64 p, a, b;", "n"(0));
    TEST(".reg .b32 a, b; mov.u32 a, %%clock; mov.u32 b, %%clock; sub.s32 a, b, a; setp.ge.s32 p, a, 0;", "n"(0));
    TEST(".reg .b64 a, b; mov.u64 a, %%globaltimer; mov.u64 b, %%globaltimer; setp.le.u64 p, a, b;", "n"(0));
}

__global__ void parameters(Table table, signed char a, unsigned char b, short c, unsigned short d, int e, float f, double g, char4 h, short2 i, int4 j) {
    ROW(1LL * a), ROW(1LL * b), ROW(1LL * c), ROW(1LL * d), ROW(1LL * e), ROW(f), ROW(g), ROW(h.x * h.w), ROW(i.x * i.y), ROW(j.y - j.w);
}

__global__ void addresses(Table table, uint32_t* global) {
    __shared__ uint32_t shared[64];
    uint32_t local[2] = {threadIdx.x, 7};
    uint32_t* own = global + threadIdx.x;
    shared[threadIdx.x] = *own = threadIdx.x * 3;
    const void* places[] = {own, shared + threadIdx.x, local + 1, fixed + 1};
    const void* place = places[threadIdx.x % 4];
    TEST("isspacep.shared p, %1;", "l"(place));
    TEST("isspacep.local p, %1;", "l"(place));
    TEST("isspacep.const p, %1;", "l"(place));
    TEST("isspacep.global p, %1;", "l"(place));
    WORD("ld.u32 %0, [%1];", "l"(place));
#define THERE_AND_BACK(space, index) WORD("{.reg .b64 a; cvta.to." space ".u64 a, %1; cvta." space ".u64 a, a; ld.u32 %0, [a];}", "l"(places[index]))
    THERE_AND_BACK("global", 0); THERE_AND_BACK("shared", 1); THERE_AND_BACK("local", 2); THERE_AND_BACK("const", 3);

    DO("prefetch.global.L2 [%0]; prefetch.L1 [%0]; prefetchu.L1 [%0];", "l"(own));
#define STORE_AND_LOAD(store, load) WORD("st" store ".u32 [%1], %2; ld" load ".u32 %0, [%1];", "l"(own), "r"(scrambled(threadIdx.x + table.row)))
    STORE_AND_LOAD(".global.wb", ".global.ca"); STORE_AND_LOAD(".global.cg", ".global.cg"); STORE_AND_LOAD(".global.cs", ".global.cs");
    STORE_AND_LOAD(".global.wt", ".global.cv"); STORE_AND_LOAD(".weak", ".global.lu"); STORE_AND_LOAD(".volatile", ".volatile");
    STORE_AND_LOAD(".relaxed.cta", ".relaxed.gpu"); STORE_AND_LOAD(".release.sys", ".acquire.cta");
    STORE_AND_LOAD(".global.L1::no_allocate", ".global.L1::evict_last.L2::128B");
    DO("membar.cta; membar.gl; membar.sys; fence.sc.cta; fence.acq_rel.gpu; fence.sys;", "n"(0));
    WORD("atom.acq_rel.sys.global.add.u32 %0, [%1], 1; red.release.cta.add.u32 [%1], %0; ld.u32 %0, [%1];", "l"(own));
}

__global__ void barriers(Table table) {
    const uint32_t i = threadIdx.x;
#define VOTE(text) WORD("{.reg .pred p, q; setp.lt.u32 q, %1, 9; " text "}", "r"(i))
    VOTE("bar.red.popc.u32 %0, 0, q;");
    VOTE("barrier.cta.red.popc.aligned.u32 %0, 3, 64, !q;");
    VOTE("bar.red.and.pred p, 0, q; selp.b32 %0, 1, 0, p;");
    VOTE("barrier.red.or.pred p, 1, 64, q; selp.b32 %0, 1, 0, p;");
    VOTE("vote.sync.ballot.b32 %0, !q, -1;");
    VOTE("setp.gt.and.u32 p, %1, 4, !q; selp.b32 %0, 1, 0, p;");
    WORD("{.reg .pred q; setp.lt.u32 q, %1, 40; barrier.red.popc.u32 %0, %2, 32, q;}", "r"(i), "r"(1 + i / 32));
    DO("bar.sync 0; barrier.sync 1, 64; bar.cta.sync 2; barrier.sync.aligned 0; bar.warp.sync -1;", "n"(0));
    WORD("activemask.b32 %0;", "n"(0));
    WORD("{list: .branchtargets A, B, C; mov.b32 %0, 0; brx.idx %1, list; A: add.u32 %0, %0, 1; B: add.u32 %0, %0, 2; C: }", "r"(i % 3));
    if (i % 2 == 1) DO("exit;", "n"(0));
    ROW(i);
}

__global__ void copies(Table table, const uint32_t* global) {
    __shared__ __align__(16) uint32_t tile[64][4];
    __shared__ uint64_t mbarrier;
    const uint32_t i = threadIdx.x, own = __cvta_generic_to_shared(tile[i]), bar = __cvta_generic_to_shared(&mbarrier);
    DO("cp.async.ca.shared.global [%0], [%1], 4; cp.async.ca.shared::cta.global [%0+8], [%1], 8, 4; cp.async.wait_all;", "r"(own), "l"(global + 2 * i));
    ROW(tile[i][0]), ROW(tile[i][2]), ROW(tile[i][3]);

    uint64_t state = 0;
#define ARRIVE(text) asm volatile(text : "=l"(state) : "r"(bar), "l"(&mbarrier) : "memory")
#define WAIT(text) DO("{.reg .pred p; AGAIN: mbarrier." text " @!p bra AGAIN;}", "r"(bar), "l"(state))
    if (i == 0) DO("mbarrier.init.shared.b64 [%0], 128;", "r"(bar));
    __syncthreads();
    ARRIVE("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 1;");
    TEST("mbarrier.test_wait.shared.b64 p, [%1], %2;", "r"(bar), "l"(state));
    TEST("mbarrier.test_wait.parity.shared.b64 p, [%1], 0;", "r"(bar));
    TEST("mbarrier.test_wait.parity.shared.b64 p, [%1], 1;", "r"(bar));
    __syncthreads();
    DO("cp.async.cg.shared.global [%0], [%1], 16; cp.async.mbarrier.arrive.noinc.shared.b64 [%2];", "r"(own), "l"(global + 4 * (i % 32)), "r"(bar));
    WAIT("try_wait.shared.b64 p, [%0], %1;");
    ROW(tile[63 - i][1]);
    __syncthreads();
    DO("cp.async.ca.shared.global [%0], [%1], 16; cp.async.mbarrier.arrive.shared.b64 [%2];", "r"(own), "l"(global + 4 * (i / 2)), "r"(bar));
    ARRIVE("mbarrier.arrive_drop.shared.b64 %0, [%1];");
    ARRIVE("mbarrier.arrive.release.cta.b64 %0, [%2];");
    WAIT("try_wait.parity.shared.b64 p, [%0], 1, 1000;");
    ROW(tile[63 - i][3]);
    __syncthreads();
    if (i < 16) ARRIVE("mbarrier.arrive.shared::cta.b64 %0, [%1], 4;");
    WAIT("test_wait.parity.acquire.cta.shared.b64 p, [%0], 0;");
    __syncthreads();
    if (i == 0) DO("mbarrier.inval.shared.b64 [%0];", "r"(bar));
}
// clang-format on

int main() {
    uint32_t* words = managed<uint32_t>(128);
    for (int i = 0; i < 128; ++i) words[i] = scrambled(i);
    const Table tables[] = {Table(64), Table(26), Table(1), Table(64), Table(64)};
    copies<<<1, 64>>>(tables[0], words);
    specialRegisters<<<dim3(2, 5, 3), dim3(13, 2, 4), 100>>>(tables[1]);
    parameters<<<1, 1>>>(tables[2], -3, 200, -300, 60000, -5, 1.5F, 2.5, {-1, 2, 3, 4}, {-7, 8},
                         {1, 2, 3, 9});
    addresses<<<1, 64>>>(tables[3], words);
    barriers<<<1, 64>>>(tables[4]);
    for (const Table& table : tables) table.print();
    return cudaFree(words);
}
