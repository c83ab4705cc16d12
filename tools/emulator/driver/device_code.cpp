// Runs the edits in ir/ and LLVM's tools on a file's device code.
#include "driver/cuda_file.hpp"
#include "driver/ir/passes.hpp"
#include "driver/ir/places.hpp"

namespace primer::emulator {
namespace {

// instcombine is left out, because it would join the loads of two branches. A loop is unrolled
// wholly or not at all, so that the same lanes share each access as in the source.
constexpr const char* kPassesThatKeepAccesses =
    "function(instsimplify,simplifycfg,loop-mssa(loop-rotate,licm),loop(loop-unroll-full),sroa,"
    "instsimplify,simplifycfg,early-cse,adce)";

// LLVM would assume that malloc succeeds. The last two flags stop it from copying code into both
// sides of a branch, which would part the lanes that run it together.
constexpr const char* kOptimiserFlags =
    "-S -disable-builtin=malloc -vectorize-slp=false -vectorize-loops=false "
    "-jump-threading-threshold=0 -simplifycfg-max-small-block-size=-1";

// With -rdc, clang adds a suffix to a static variable when host code first uses it, and leaves what
// came before with the plain name. The runtime looks for the plain name.
std::string withOneNameForEachStatic(std::string code) {
    if (!contains(code, "__static__")) return code;
    for (const std::string& line : linesOf(code)) {
        const std::string name = line.substr(0, line.find(' '));
        if (name[0] != '@' || !contains(name, "__static__")) continue;
        const std::string plain = name.substr(0, name.find("__static__"));
        replaceFirst(code, '\n' + plain + " = ", "\n; no longer ");
        while (contains(code, name)) replaceFirst(code, name, plain);
    }
    return code;
}

// clang 19 writes a cast that is not valid in the constructor of a class with a virtual base.
std::string withValidCasts(std::string code) {
    for (size_t at = 0; (at = code.find("addrspace(1) bitcast (ptr ", at)) != std::string::npos;)
        code.replace(code.find("bitcast", at), 3, "addrspace");
    return code;
}

// With -rdc, a program has one copy of an inline or template variable, and of an inline function's
// static one, however many files define it.
std::string withCommonVariables(std::string ptx) {
    for (const char* start : {"\n.weak .global ", "\n.weak .const "}) {
        for (size_t at = 0; (at = ptx.find(start, at)) != std::string::npos;)
            ptx.replace(at, 6, "\n.common");
    }
    return ptx;
}

class DeviceBuild {
public:
    DeviceBuild(const Clang& clang, const std::string& code)
        : clang_(clang), module_(withValidCasts(withOneNameForEachStatic(code))) {}

    DeviceCode run(const std::string& layouts) {
        const ir::Annotations annotations = ir::takeAnnotations(module_);
        ir::placeConstVariables(module_, annotations);
        ir::dropUnreachableFunctions(module_, arguments_.relocatable);
        const std::string refusals =
            ir::refusalsOf(module_, annotations, layouts, arguments_.relaxedConstexpr);
        if (!refusals.empty()) throw BuildError(refusals);
        ir::markClusters(module_, annotations);
        ir::keepGridConstantsInPlace(module_);
        ir::trustCasts(module_, layouts);
        if (arguments_.debug) optimise("globaldce");  // gdb is told of every variable that is left
        if (arguments_.check) {
            ir::markEndsOfKernels(module_);
            ir::watchUnsetLocals(module_);
        }
        const std::string standIns = arguments_.debug ? ir::addStandIns(module_) : "";
        settleResults();
        const std::string recipe =
            arguments_.watched() && !arguments_.debug ? recipeForPlainPtx() : "";

        std::set<unsigned> ownVolatile;
        if (arguments_.watched()) ownVolatile = ir::keepEveryAccess(module_);
        if (arguments_.check) ir::watchLocalArrays(module_);
        const std::string locations = ir::numberLocations(module_);
        if (!arguments_.debug)
            optimise(arguments_.watched() ? kPassesThatKeepAccesses : "default<O2>");
        const std::string ptx = emitPtx();
        return {
            (arguments_.watched() ? ir::withOwnVolatileOnly(ptx, ownVolatile) : ptx) + locations,
            standIns, recipe};
    }

private:
    // Plain and watched builds take these same steps, and so compute the same numbers.
    void settleResults() {
        const std::string inlining = "cgscc(inline<only-mandatory>,function(mem2reg)),globaldce";
        const std::string toRegisters = "function(sroa,tailcallelim)";
        if (arguments_.debug) {
            optimise("always-inline");
            ir::widenCopies(module_);
        } else if (ir::inlineEverything(module_); copiesStructs()) {
            optimise(inlining);
            ir::widenCopies(module_);
            optimise(toRegisters);
        } else {
            optimise(inlining + ',' + toRegisters);
        }
        ir::widenClearing(module_);
        if (arguments_.fusesMultiplyAdds && !arguments_.debug) ir::fuseMultiplyAdds(module_);
        ir::defineEdgeCases(module_, arguments_.flushesToZero());
    }

    // Two commands and their input. They are run only if the program needs a time. The checker's
    // hooks are said to do nothing, so that the optimiser removes them and the tests before them.
    std::string recipeForPlainPtx() {
        const Words declared = module_.globals;
        for (std::string& line : module_.globals) {
            if (startsWith(line, "declare ") &&
                (contains(line, " @__ubsan_") || contains(line, " @__primer_")))
                line += " nounwind willreturn memory(none)";
        }
        const Words opt = Words{clang_.tool("opt"), "-strip-debug", "-passes=default<O2>", "-o=-"} +
                          splitAtSpaces(kOptimiserFlags);
        const Words llc = Words{clang_.tool("llc"), "-o=-"} + llcFlags(false);
        std::string recipe =
            app::join(opt, "\t") + '\n' + app::join(llc, "\t") + '\n' + module_.text();
        module_.globals = declared;
        return recipe;
    }

    bool copiesStructs() const {
        return contains(app::join(module_.globals, "\n"), "@llvm.memcpy.");
    }

    // Each tool verifies the code once as it reads it. Warnings, such as that a loop was not
    // unrolled, are of no use to the program's author.
    std::string runTool(const char* name, const Words& flags) const {
        const std::string input = tools_.scratchFile("device.ll", module_.text());
        const std::string output = tools_.scratch / "device.out";
        const support::Outcome outcome = tools_.capture(
            Words{clang_.tool(name), input, "-o", output, "-disable-verify"} + flags);
        if (!outcome.succeeded())
            throw BuildError(outcome.err.substr(0, outcome.err.find("PLEASE submit")));
        return contentOf(output);
    }

    void optimise(const std::string& passes) {
        module_ =
            ir::Module(runTool("opt", splitAtSpaces(kOptimiserFlags) + Words{"-passes=" + passes}));
    }

    // --use_fast_math divides more roughly than --prec-div=false does.
    Words llcFlags(bool check) const {
        const bool isFast = arguments_.fastMath;
        const int division = arguments_.preciseDivision.value_or(!isFast) ? 2 : isFast ? 0 : 1;
        return splitAtSpaces(
            fill("-O{0} -mcpu={1} -mattr={2} -nvptx-prec-divf32={3} -nvptx-prec-sqrtf32={4} "
                 "-asm-verbose=false -nvptx-fma-level=0 -enable-tail-merge=false "
                 "-disable-early-taildup -disable-tail-duplicate -tail-dup-placement=false "
                 // An instruction that sinks to a later block loses its line.
                 "-disable-machine-sink={5} "
                 // No library has these functions for __int128.
                 "-expand-div-rem-bits=64 -expand-fp-convert-bits=64",
                 arguments_.debug ? 0 : 1, clang_.architecture(), kPtxVersion, division,
                 arguments_.preciseRoots.value_or(!isFast) ? 1 : 0, check ? 1 : 0));
    }

    std::string emitPtx() const {
        // CUB asks a kernel for its architecture, and expects exactly the one that -arch gave.
        std::string ptx = runTool("llc", llcFlags(arguments_.check));
        if (arguments_.relocatable) ptx = withCommonVariables(ptx);
        // --ftz is only for floats. The tab tells llc's instructions from inline PTX.
        for (const char* form : {".ftz.f16 \t", ".ftz.bf16 \t"}) {
            for (size_t at = 0; (at = ptx.find(form, at)) != std::string::npos;) ptx.erase(at, 4);
        }
        const size_t digits = ptx.find("sm_", ptx.find(".target")) + 3;
        ptx.replace(digits, 2, std::to_string(arguments_.architecture.number));
        return ptx + fill(".llc \"{0}\"\n", clang_.tool("llc"));  // for native/
    }

    const Clang& clang_;
    const Toolchain& tools_ = clang_.tools;
    const Arguments& arguments_ = tools_.arguments;
    ir::Module module_;
};

}  // namespace

DeviceCode compileDevice(const Clang& clang, const std::string& code, const std::string& layouts) {
    return DeviceBuild(clang, code).run(layouts);
}

}  // namespace primer::emulator
