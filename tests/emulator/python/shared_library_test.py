"""Loads libraries from cpu-nvcc -shared with ctypes, each time in a new Python.

Usage: shared_library_test.py FOLDER_WITH_CPU_NVCC [unittest's arguments]
"""

import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

SOURCE = Path(__file__).with_name("library.cu")
START = """
import ctypes, _ctypes, os, threading

def load(name):
    library = ctypes.CDLL("./" + name)
    library.allocate.restype = type("Pointer", (ctypes.c_void_p,), {})
    return library
"""


def place_of(text):
    lines = SOURCE.read_text().splitlines()
    return f"library.cu:{next(n for n, line in enumerate(lines, 1) if text in line)}"


class SharedLibraries(unittest.TestCase):
    compiler: Path
    folder: Path

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(prefix="shared libraries."))
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        shutil.copy(SOURCE, cls.folder)
        (cls.folder / "moved.cu").write_text("\n" * 100 + SOURCE.read_text())
        cls.build("-shared", "-DSTEP=1", "--check", "--profile", "library.cu", "-o", "watched.so")
        cls.build("-shared", "-DSTEP=2", "--check", "--profile", "-rdc=true", "moved.cu", "-o", "rebuilt.so")
        cls.build("-Xcompiler", "-fPIC,-shared", "-DSTEP=10", "library.cu", "-o", "libplain.so")

    @classmethod
    def build(cls, *arguments):
        subprocess.run([cls.compiler, *arguments], cwd=cls.folder, check=True)

    def call(self, *command):
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=60, check=False)

    def python(self, code, status=0):
        outcome = self.call(self.compiler, "--as-nvcc", sys.executable, "-B", "-c",
                            START + textwrap.dedent(code))
        self.assertEqual(outcome.returncode, status, outcome.stderr)
        return outcome

    def test_two_share_one_device_whichever_comes_first(self):
        """0xa7 is what the checker fills new memory with, and it cannot see the plain kernels."""
        for first, second in [("plain", "watched"), ("watched", "plain")]:
            outcome = self.python(f"""
                files = dict(plain="libplain.so", watched="watched.so")
                {first} = load(files["{first}"])
                {first}.set({first}.allocate(8), 8, 0)
                {second} = load(files["{second}"])
                values = watched.allocate(8)
                plain.set(values, 8, -1)
                plain.set(values, 8, 0xa7)
                print(watched.run(values, 8), plain.run(values, 8), watched.run(values, 8), plain.first(values))
            """)
            self.assertEqual(outcome.stdout, f"1 10 2 {0xa7 + 12}\n")

    def test_a_fault_has_its_lines_in_both_libraries(self):
        outcome = self.python("""
            plain, watched = load("libplain.so"), load("watched.so")
            os.chdir("/")
            watched.set(plain.allocate(8), 9, 0)
        """, status=1)
        self.assertIn(place_of("= value;") + ": error: out-of-bounds global write", outcome.stderr)
        self.assertRegex(outcome.stderr, f"launched at .*{place_of('fill<<<')}\n")
        self.assertRegex(outcome.stderr, f"allocated at .*{place_of('cudaMalloc')},")

    def test_each_fault_is_raised_every_time_and_the_next_call_works(self):
        outcome = self.python("""
            plain, watched = load("libplain.so"), load("watched.so")
            for library, mistake in 2 * [*((watched, n) for n in range(1, 7)), (plain, 3), (plain, 4)]:
                try:
                    library.runWithMistake(mistake)
                except RuntimeError as fault:
                    print(str(fault).splitlines()[0].split("error: ")[1], library.runWithMistake(0))
        """)
        assertion = "the kernel reverse failed: device-side assert triggered"
        titles = ["asynchronous copy not waited for", "race on shared memory", assertion,
                  "out-of-bounds global write", "missing wait on the host",
                  "launch failed, and the error is ignored", assertion, "illegal memory access"]
        self.assertEqual(outcome.stdout.splitlines(), 2 * [title + " 63" for title in titles])

    def test_in_another_thread_a_fault_is_only_printed(self):
        outcome = self.python("""
            thread = threading.Thread(target=load("watched.so").set, args=(None, 1, 0))
            thread.start()
            thread.join()
            print("alive")
        """)
        self.assertEqual(outcome.stdout, "alive\n")
        self.assertIn("error: null pointer used in a kernel", outcome.stderr)

    def test_a_rebuilt_library_runs_its_new_code_and_keeps_its_old_lines(self):
        outcome = self.python("""
            import shutil
            values = None
            for name in ["watched.so", "rebuilt.so", "watched.so"]:
                shutil.copy(name, "new.so")
                os.replace("new.so", "mine.so")
                mine = load("mine.so")
                if values is None:
                    values = mine.allocate(4)
                    mine.set(values, 4, 0)
                print(mine.run(values, 4), mine.first(values), flush=True)
                _ctypes.dlclose(mine._handle)
            load("rebuilt.so").set(values, 5, 0)
        """, status=1)
        self.assertEqual(outcome.stdout, "1 1\n2 3\n1 4\n")
        self.assertIn(f"launched at moved.cu:{100 + int(place_of('fill<<<').split(':')[1])}", outcome.stderr)
        self.assertIn(f"allocated at {place_of('cudaMalloc')},", outcome.stderr)

    def test_threads_and_a_forked_child_can_launch(self):
        outcome = self.python("""
            watched = load("watched.so")
            def work():
                values = watched.allocate(32)
                watched.set(values, 32, 0)
                for _ in range(50):
                    watched.run(values, 32)
                results.append(watched.first(values))
            results = []
            threads = [threading.Thread(target=work) for _ in range(4)]
            [thread.start() for thread in threads]
            [thread.join() for thread in threads]
            watched.callBack()
            if os.fork() == 0:
                work()
                os._exit(results[-1] + watched.callBack())
            print(results, os.waitstatus_to_exitcode(os.wait()[1]))
        """)
        self.assertEqual(outcome.stdout, "[50, 50, 50, 50] 51\n")

    def test_python_can_ask_for_a_profile(self):
        outcome = self.python("""
            import cuda_primer
            watched = load("watched.so")
            values = watched.allocate(32)
            watched.set(values, 32, 0)
            print([kernel["name"] for kernel in cuda_primer.profile(watched.run, values, 32).json["kernels"]])
        """)
        self.assertEqual(outcome.stdout, "['addStep']\n")

    def test_a_fault_on_any_core_can_be_raised_with_no_checker(self):
        """A PyTorch extension with check=False works so."""
        (self.folder / "raising.cu").write_text("""
            #include <emulator/tensors.h>
            #include <stdexcept>
            __global__ void count(int* total, int firstWild) {
                atomicAdd(blockIdx.x < firstWild ? total : nullptr, 1);
            }
            extern "C" void run() {
                primer::emulator::raiseFaultsIn(run);
                int* total;
                cudaMallocManaged(&total, sizeof(int));
                for (int firstWild : {0, 3000, 4000}) {
                    *total = 0;
                    try {
                        count<<<4000, 256>>>(total, firstWild);
                        printf("%d %d", *total, cudaDeviceSynchronize());
                    } catch (const std::runtime_error& fault) {
                        printf("%.42s; ", fault.what());
                    }
                }
            }""")
        self.build("-shared", "raising.cu", "-o", "raising.so")
        outcome = self.python("os.environ['PRIMER_EMULATOR_CORES'] = '4'; ctypes.CDLL('./raising.so').run()")
        self.assertEqual(outcome.stdout, 2 * "raising.cu:5: error: illegal memory access; " + "1024000 0")

    def test_a_program_shares_the_device_only_if_it_has_such_a_library(self):
        (self.folder / "main.cpp").write_text("""
            #include <cuda_runtime.h>
            extern "C" int run(void* values, int count) __attribute__((weak));
            int main() {
                void* values;
                cudaMalloc(&values, 4);
                return run != nullptr ? run(values, 4) : 7;
            }""")
        self.build("main.cpp", "-L.", "-Xlinker", "--no-as-needed,-rpath,.", "-lplain", "-o", "with")
        self.assertEqual(self.call("./with").returncode, 10)
        self.build("main.cpp", "-o", "alone")
        self.assertEqual(self.call("./alone").returncode, 7)
        self.assertNotIn(b"libprimer_emulator.so", (self.folder / "alone").read_bytes())

    def test_what_needs_a_gpus_own_code_is_refused_by_name(self):
        (self.folder / "kernel.cubin").write_bytes(b"\x7fELF")
        (self.folder / "from_nvcc.o").write_bytes(b"\x7fELF" + bytes.fromhex("50ed55ba01001000"))
        (self.folder / "nvrtc.cpp").write_text("#include <nvrtc.h>")
        for file, name in [("kernel.cubin", "prebuilt GPU binaries"), ("nvrtc.cpp", "NVRTC"),
                           ("from_nvcc.o", "prebuilt GPU binaries")]:
            outcome = self.call(self.compiler, "-shared", file)
            self.assertEqual(outcome.returncode, 1)
            self.assertIn("the emulator does not support " + name, outcome.stderr)


if __name__ == "__main__":
    SharedLibraries.compiler = Path(sys.argv.pop(1), "cpu-nvcc").resolve()
    unittest.main()
