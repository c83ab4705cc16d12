#include <iostream>

#include "driver/commands.hpp"
#include "driver/toolchain.hpp"
#include "profiler/compare/compare.hpp"

namespace {

constexpr const char* kHelp =
    R"(Builds a CUDA program that runs on the CPU, with no GPU and no CUDA Toolkit.
Usage: cpu-nvcc [OPTIONS] FILE...
       cpu-nvcc [OPTIONS] --as-nvcc COMMAND...
       cpu-nvcc --compare BEFORE.json AFTER.json

  --check       The program stops at its first fault: a memory error, a race, a missing wait,
                a divergent barrier or an ignored CUDA error
  --keep-going  With --check: report each fault once, and exit with 1 at the end
  --profile     The program estimates each kernel's time on an H100, and counts what each line
                costs. It ends with findings, ranked by the time that they would save
  --compare     Show two profiles that PRIMER_PROFILE_JSON saved, side by side
  --as-nvcc     Run a command, such as make, cmake or jupyter, for which nvcc is cpu-nvcc
                with these options
  -G            Do not optimise, so that gdb can step through kernels
  -ccbin CXX    Compiles .cpp files, and links (default: $PRIMER_CXX, else the one this was
                built with). clang compiles .cu files; $PRIMER_CLANG names another one
  --precompile HEADER
                Start each .cu file with HEADER, whose compiled form is kept beside it
  --prepare     Precompile the usual headers now, so that even a first lab check is quick
  -v            Show each command
  --version     Show the version

As with nvcc: -o -odir -c -dc -dlink -lib -shared -E -I -D -U -g -O -std -l -L -x -w
              -run -Xcompiler -Xlinker -M -MD -MF --default-stream --options-file -arch
              -gencode -rdc -cudart --use_fast_math --fmad --ftz --prec-div --prec-sqrt,
              and lists such as -Ia,b
Accepted and ignored: -lineinfo -t -m64, and other tuning for a real GPU

The built program reads these from its environment:
  PRIMER_FAULTS_JSON=FILE    Save the faults as JSON; PRIMER_PROFILE_JSON saves the profile
  PRIMER_PROFILE_HTML=FILE   With --profile: draw the accesses, streams and faults on a page
  PRIMER_SHUFFLE=SEED        Run blocks and warps in another order
  PRIMER_EMULATOR_DEVICES=N  Have N devices

Example: cpu-nvcc --check saxpy.cu -o saxpy && ./saxpy
Example: cpu-nvcc --check --as-nvcc make
)";

int carryOut(const primer::emulator::Arguments& arguments) {
    using namespace primer::emulator;
    if (arguments.help) {
        std::cout << kHelp;
    } else if (arguments.version) {
        std::cout << (arguments.calledAsNvcc ? kNvccVersion
                                             : "cpu-nvcc (CUDA Primer) " PRIMER_VERSION "\n");
    } else if (!arguments.architecturesToList.empty()) {
        std::cout << arguments.architecturesToList << "_80\n";
    } else if (arguments.prepare) {
        prepare();
    } else if (!arguments.command.empty()) {
        return runAsNvcc(arguments);
    } else {
        if (arguments.verbose && arguments.calledAsNvcc)
            std::cerr << nvccSettingsText(arguments.targets);
        return build(arguments);
    }
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    using namespace primer::emulator;
    try {
        if (argc > 1 && argv[1] == std::string("--compare")) {
            if (argc != 4) throw ArgumentError("--compare takes two files: BEFORE.json AFTER.json");
            std::cout << comparisonOfProfiles(argv[2], argv[3]);
            return 0;
        }
        return carryOut(parseArguments({argv + 1, argv + argc}));
    } catch (const BuildError& error) {
        std::cerr << error.what();
        return 1;
    } catch (const std::exception& error) {
        std::cerr << "cpu-nvcc: " << error.what() << '\n';
        return dynamic_cast<const ArgumentError*>(&error) != nullptr ? 2 : 1;
    }
}
