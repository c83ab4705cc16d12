"""PyTorch extensions on the emulator. It needs PyTorch and NumPy, and no GPU:

cpu-nvcc --as-nvcc python3 tests/emulator/python/extensions_test.py [Extensions] [Sample]
"""

import ctypes
import re
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from cuda_primer.cpp_extension import load, load_inline

HERE = Path(__file__).resolve().parent
CUDA = (HERE / "extension.cu").read_text()
CPP = """torch::Tensor square(torch::Tensor x, int extra, int threads);
         torch::Tensor twiceTheSum(torch::Tensor x, bool clears);
         void reverseInPlace(torch::Tensor x, int mistake);"""


def build(cuda):
    return load_inline(name="notebook", cpp_sources=CPP, cuda_sources=cuda,
                       functions=["square", "twiceTheSum", "reverseInPlace"],
                       extra_cuda_cflags=["-O2", "-DSCALE=1"])


def place_of(text):
    return f"cuda.cu:{next(n for n, line in enumerate(CUDA.splitlines(), 1) if text in line)}"


class Extensions(unittest.TestCase):
    module = build(CUDA)

    def test_each_type_gives_pytorchs_answer(self):
        for kind in [torch.float, torch.double, torch.half, torch.bfloat16]:
            x = torch.linspace(-3, 3, 1000, dtype=kind)
            self.assertTrue(torch.equal(self.module.square(x, 0, 256), x.relu() * x.relu()))

    def test_strides_temporaries_and_pytorchs_own_operators(self):
        x = torch.arange(200.0).view(10, 20)
        for view in [x, x.T, x[2:7, 1::3], x[0].expand(4, 20)]:
            self.assertEqual(self.module.twiceTheSum(view, True), 2 * view.sum())

    def test_a_change_in_place_reaches_other_views(self):
        whole = torch.arange(128.0)
        self.module.reverseInPlace(whole[64:], 0)
        self.assertEqual(whole.tolist(), [*range(64), *range(127, 63, -1)])

    def test_each_fault_is_raised_every_time_and_the_next_call_works(self):
        square, reverse, x = self.module.square, self.module.reverseInPlace, torch.ones(1000)
        faults: list[tuple] = [
            (place_of("in[i] * in[i]") + ": error: out-of-bounds global read", square, x, 1, 256),
            (r"element 1000 of the Float tensor \[1000\] from .*cuda.cu", square, x, 10**6, 256),
            (r"element 10 of the Float tensor \[10\]", square, x[20:30], 1, 256),
            (r"\|     atomicAdd", self.module.twiceTheSum, x.view(10, 100), False),
            ("uninitialised global memory", square, torch.empty(9), 0, 32),
            ("too many threads", square, x, 0, 2048),
            ("expected scalar type Float but found Int", reverse, x.int(), 0),
            ("race on shared memory", reverse, x, 1),
            ("divergent barrier", reverse, x, 2),
            ("reverse failed: device-side assert", reverse, x, 3),
        ]
        for words, function, *arguments in 2 * faults:
            with self.subTest(words):
                self.assertRaisesRegex(RuntimeError, words, function, *arguments)
                values = torch.arange(64.0)
                reverse(values, 0)
                self.assertEqual(square(values, 0, 32).tolist(), [n * n for n in range(63, -1, -1)])

    def test_an_endless_wait_is_raised_too(self):
        self.assertRaisesRegex(RuntimeError, "endless wait", self.module.reverseInPlace, torch.ones(64), 4)

    def test_a_fault_in_one_thread_leaves_the_others_alone(self):
        def call(extra):
            try:
                return self.module.square(torch.ones(100), extra, 32).sum().item()
            except RuntimeError:
                return None

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(call, [0, 1] * 4)), [100, None] * 4)

    def test_an_edit_gives_a_new_module_and_the_old_one_stays(self):
        edited, x = build(CUDA.replace("* SCALE", "* 3")), torch.ones(64)
        edited.reverseInPlace(x, 0)
        self.module.reverseInPlace(x, 0)
        self.assertEqual(x[0], 3)

    def test_files_can_register_an_operator(self):
        load("from_files", [str(HERE / "operators.cu")], is_python_module=False)
        values = torch.empty(4, dtype=torch.int)
        self.assertRaisesRegex(RuntimeError, "operators.cu:6: error: out-of-bounds",
                               torch.ops.from_files.number, values, 5)
        torch.ops.from_files.number(values, 4)
        self.assertEqual(values.tolist(), [0, 1, 2, 3])

    def test_what_the_emulator_lacks_is_refused_by_name(self):
        self.assertRaisesRegex(ValueError, "Triton", build, "@triton.jit\ndef add(): pass")
        self.assertRaisesRegex(ValueError, "prebuilt GPU binaries", load, "old", ["kernel.cubin"])
        for name, source in [("NVRTC", "#include <nvrtc.h>"),
                             ("dynamic parallelism", "__global__ void k() { k<<<1, 1>>>(); }")]:
            self.assertRaisesRegex(RuntimeError, name, load_inline, "refused", "", source)

    def test_the_manuals_library_takes_numpy_arrays(self):
        manual = (HERE.parents[2] / "docs/python.md").read_text()
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "scale.cu").write_text(re.findall(r"```cpp\n(.*?)```", manual, re.DOTALL)[0])
            subprocess.run(["nvcc", "--check", "-shared", "scale.cu", "-o", "a.so"], cwd=folder, check=True)
            library = ctypes.CDLL(f"{folder}/a.so")
        values = np.arange(1000, dtype=np.float32)
        self.assertEqual(library.scale(values.ctypes, ctypes.c_float(2), values.size), 0)
        self.assertEqual(values.tolist(), list(range(0, 2000, 2)))


class Sample(unittest.TestCase):
    def test_the_sample_gives_pytorchs_answers(self):
        sys.path.insert(0, str(HERE.parents[2] / "samples/pytorch"))
        import primer_ops

        x = torch.randn(3, 1031)
        torch.testing.assert_close(primer_ops.softmax(x), x.softmax(-1))
        q, k, v = torch.randn(3, 1, 2, 70, 64, dtype=torch.half)
        wanted = torch.nn.functional.scaled_dot_product_attention(q.float(), k.float(), v.float(), is_causal=True)
        for variant in ["", "fused"]:
            torch.testing.assert_close(primer_ops.attention(q, k, v, True, variant).float(), wanted,
                                       rtol=1e-3, atol=1e-3)


if __name__ == "__main__":
    torch.manual_seed(1)
    unittest.main()
