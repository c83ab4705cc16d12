// The exact instructions of inline PTX, on random operands.
#include "digest.cuh"

#define RESULT(T, letter, text, ...)                      \
    do {                                                  \
        T d;                                              \
        asm volatile(text : "=" letter(d) : __VA_ARGS__); \
        table.add(text, bitsOf(d));                       \
    } while (false)
#define WORD(text) \
    RESULT(uint32_t, "r", text, "r"(a), "r"(b), "r"(c), "r"(small), "f"(x), "f"(y), "l"(wide))
#define REAL(text) RESULT(float, "f", text, "f"(x), "f"(y), "f"(z), "r"(a), "d"(precise))
#define WIDE(text) RESULT(uint64_t, "l", text, "r"(a), "r"(b), "l"(wide), "r"(small), "f"(x))

__device__ float randomFloat(uint32_t seed) {
    const uint32_t bits = scrambled(seed);
    const float special[8] = {0.0F, -0.0F, INFINITY, NAN, 1e-40F, 2.5F, -3e9F, 0.5F};
    return bits % 4 == 0 ? special[bits / 4 % 8] : ldexpf(int(bits) / 2147483648.0F, bits / 4 % 20);
}

__global__ void arithmetic(Table table) {
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    const uint32_t a = scrambled(i), b = int(scrambled(a)) >> i % 32 | 1, c = scrambled(b),
                   small = i % 40;
    const uint64_t wide = uint64_t(a) * c;
    const float x = randomFloat(i), y = randomFloat(a), z = randomFloat(c);
    const double precise = 1.0 / (i + 1);
    WORD("add.s32 %0, %1, -7;");
    WORD("sub.u32 %0, %1, %2;");
    WORD("mul.lo.s32 %0, %1, %2;");
    WORD("mul.hi.s32 %0, %1, %2;");
    WORD("mad.lo.u32 %0, %1, %2, %3;");
    WORD("mad.hi.u32 %0, %1, %2, %3;");
    WORD("div.s32 %0, %1, %2;");
    WORD("rem.s32 %0, %1, %2;");
    WORD("abs.s32 %0, %1;");
    WORD("neg.s32 %0, %1;");
    WORD("min.s32 %0, %1, %2;");
    WORD("max.u32 %0, %1, %2;");
    WORD("and.b32 %0, %1, 0xff00;");
    WORD("xor.b32 %0, %1, %2;");
    WORD("not.b32 %0, %1;");
    WORD("shl.b32 %0, %1, %4;");
    WORD("shr.s32 %0, %1, %4;");
    WORD("shr.u32 %0, %1, %4;");
    WORD("popc.b64 %0, %7;");
    WORD("clz.b32 %0, %2;");
    WORD("brev.b32 %0, %1;");
    WORD("bfind.u32 %0, %4;");
    WORD("bfe.u32 %0, %1, %4, 7;");
    WORD("bfi.b32 %0, %1, %2, %4, 9;");
    WORD("prmt.b32 %0, %1, %2, %3;");
    WORD("lop3.b32 %0, %1, %2, %3, 0xe9;");
    WORD("shf.l.wrap.b32 %0, %1, %2, %4;");
    WORD("shf.r.wrap.b32 %0, %1, %2, %4;");
    WORD("dp4a.s32.s32 %0, %1, %2, %4;");
    WORD("{.reg .pred p; setp.lt.s32 p, %1, %2; selp.b32 %0, %1, %3, p;}");
    WORD("{.reg .pred p; setp.ne.f32 p, %5, %6; mov.b32 %0, 3; @!p mov.b32 %0, %1;}");
    WORD("{.reg .b16 low, high; mov.b32 {low, high}, %1; mov.b32 %0, {high, low};}");
    WORD("cvt.u32.u64 %0, %7;");
    WORD("cvt.rni.s32.f32 %0, %5;");
    WORD("cvt.rzi.u32.f32 %0, %5;");
    WORD("cvt.rn.f16x2.f32 %0, %5, %6;");
    WORD("cvt.rz.bf16x2.f32 %0, %5, %6;");
    WORD("cvt.rna.tf32.f32 %0, %5;");
    WORD("add.f16x2 %0, %1, %3;");
    WORD("fma.rn.f16x2 %0, %1, %2, %3;");
    WORD("fma.rn.bf16x2 %0, %1, %2, %3;");
    WORD("max.f16x2 %0, %1, %3;");
    WORD("mov.u32 %0, %%laneid;");
    WORD("mov.u32 %0, %%lanemask_lt;");
    WORD("mov.u32 %0, %%lanemask_ge;");
    WORD("mov.u32 %0, %%tid.x;");
    WORD("mov.u32 %0, %%nctaid.x;");
    WORD("shfl.sync.bfly.b32 %0, %1, 5, 31, -1;");
    WORD("shfl.sync.up.b32 %0, %1, 3, 0x1800, -1;");
    WORD("shfl.sync.idx.b32 %0, %1, %4, 0x101f, -1;");
    WORD("{.reg .pred p; shfl.sync.down.b32 %0|p, %1, 4, 31, -1; @p add.u32 %0, %0, %1;}");
    WORD("{.reg .pred p; setp.hi.u32 p, %1, %3; vote.sync.ballot.b32 %0, p, -1;}");
    WIDE("mul.wide.s32 %0, %1, %2;");
    WIDE("mad.wide.u32 %0, %1, %2, %3;");
    WIDE("mul.hi.u64 %0, %3, %3;");
    WIDE("cvt.s64.s32 %0, %1;");
    WIDE("shr.s64 %0, %3, %4;");
    WIDE("mov.b64 %0, {%1, %2};");
    WIDE("cvt.rmi.s64.f32 %0, %5;");
    REAL("add.f32 %0, %1, 0f3fc00000;");
    REAL("mul.ftz.f32 %0, %1, %2;");
    REAL("sub.sat.f32 %0, %1, %2;");
    REAL("fma.rn.f32 %0, %1, %2, %3;");
    REAL("div.rn.f32 %0, %1, %2;");
    REAL("sqrt.rn.f32 %0, %1;");
    REAL("rcp.rn.f32 %0, %1;");
    REAL("min.f32 %0, %1, %2;");
    REAL("max.f32 %0, %1, %2;");
    REAL("abs.f32 %0, %1;");
    REAL("cvt.rn.f32.s32 %0, %4;");
    REAL("cvt.rn.f32.f64 %0, %5;");
    REAL("cvt.rpi.f32.f32 %0, %1;");
    const float p = int(a) / 7.0F, q = int(b) / 3.0F;
    ROW(__fadd_rd(p, q) - __fsub_ru(p, -q));
    ROW(__fmul_rz(p, q));
    ROW(__fdiv_ru(p, q));
    ROW(__fsqrt_rd(fabsf(p)));
    ROW(__fma_rd(precise, p, q));
    ROW(__double2float_ru(precise));
    ROW(__fns(a, small % 32, int(i % 9) - 4));
    ROW(lrintf(1000 * erfinvf(i / 256.0F - 0.999F)));
    ROW(llrint(1e9 * normcdfinv(precise / 2)));
}

__global__ void memory(Table table, const uint32_t* input, uint32_t* counters) {
    __shared__ __align__(16) uint32_t tile[64][4];
    const uint32_t i = threadIdx.x;
    uint32_t own, v[4];
    asm("{.reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide;}"
        : "=r"(own)
        : "l"(tile[i]));
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(own),
                 "l"(input + 4 * i), "r"(i % 17));
    asm volatile("cp.async.commit_group;\n\tcp.async.wait_group 0;\n\tbar.sync 0;" ::: "memory");
    asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(v[0]), "=r"(v[1]), "=r"(v[2]), "=r"(v[3])
                 : "r"(own));
    ROW(v[0] + 3 * v[1] + 5 * v[2] + 7 * v[3] + tile[63 - i][0]);
    __syncthreads();
    asm volatile("st.shared.v2.u32 [%0 + 8], {%1, %2};" ::"r"(own), "r"(i), "r"(v[0]) : "memory");
    __syncthreads();
    ROW(tile[i ^ 33][2] + tile[i ^ 1][3]);
    RESULT(uint32_t, "r", "ld.global.nc.s8 %0, [%1 + 1];", "l"(input + i));
    RESULT(uint32_t, "r", "ld.u16 %0, [%1];", "l"(input + i));
    asm volatile("red.global.add.u32 [%0], %1;" ::"l"(counters), "r"(i));
    asm volatile("atom.global.max.s32 %0, [%1 + 4], %2;"
                 : "=r"(v[0])
                 : "l"(counters), "r"(input[i]));

    // Thread 40 hands a value to thread 0.
    if (i == 40) {
        counters[3] = 42;
        asm volatile("st.release.gpu.u32 [%0], 1;" ::"l"(counters + 2) : "memory");
    }
    for (v[0] = 0; i == 0 && v[0] == 0;)
        asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(v[0]) : "l"(counters + 2) : "memory");
    ROW(i == 0 ? counters[3] : 0);
}

int main() {
    const Table first(512), second(64);
    arithmetic<<<4, 128>>>(first);
    first.print();
    uint32_t *input = managed<uint32_t>(256), *counters = managed<uint32_t>(4);
    for (int i = 0; i < 256; ++i) input[i] = scrambled(i);
    memory<<<1, 64>>>(second, input, counters);
    second.print();
    printf("%u %u\n", counters[0], counters[1]);
}

// Makes NaNs and infinities on purpose.
