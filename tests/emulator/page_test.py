"""Builds programs with --profile, and uses their pages in Chromium as a reader would.

Usage: page_test.py FOLDER_WITH_CPU_NVCC [unittest's arguments]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import Browser

HERE = Path(__file__).resolve().parent
CHROMIUM = shutil.which("chromium")
SKIPPED = 77

LOOP = """
    __global__ void walk(float* values, int rounds) {
        for (int round = 0; round < rounds; ++round)
            values[(round * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = 1;
    }
    int main(int argc, char** argv) {
        const int blocks = atoi(argv[1]), rounds = atoi(argv[2]), launches = atoi(argv[3]);
        for (int i = 0; i < launches; ++i) {
            float* values;
            cudaMalloc(&values, sizeof(float) * (blocks * rounds * 256 - (argc > 4 ? 6 : 0)));
            walk<<<blocks, 256>>>(values, rounds);
            cudaFree(values);
        }
    }"""


class PageTest(unittest.TestCase):
    programs: Path
    browser: Browser

    @classmethod
    def setUpClass(cls):
        cls.browser = Browser(CHROMIUM or "chromium")
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.page = self.folder / "page.html"

    def tearDown(self):
        self.assertEqual(self.browser.events_named("Runtime.exceptionThrown", "Log.entryAdded"), [])
        for event in self.browser.events_named("Network.requestWillBeSent"):
            self.assertEqual(event["request"]["url"], self.page.resolve().as_uri())
        self.browser.events.clear()

    def call(self, *command, **environment):
        environment = {**os.environ, **environment}
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, errors="replace"
        )

    def build(self, source, *flags):
        built = self.call(self.programs / "cpu-nvcc", "--profile", *flags, source)
        self.assertEqual(built.returncode, 0, built.stderr)

    def build_text(self, text, *flags, name="a.cu"):
        (self.folder / name).write_bytes(text.encode("latin-1"))
        self.build(name, *flags)

    def open(self, *arguments, exit_code=0):
        ran = self.call("./a.out", *arguments, PRIMER_PROFILE_HTML=str(self.page))
        self.assertEqual(ran.returncode, exit_code, ran.stderr)
        self.assertLess(self.page.stat().st_size, 5_000_000)
        self.browser.open(self.page)

    def on(self, selector, member):
        return self.browser.evaluate(f"document.querySelector({json.dumps(selector)}).{member}")

    def text(self, selector):
        return self.on(selector, "textContent")

    def count(self, selector):
        return self.browser.evaluate(f"document.querySelectorAll({json.dumps(selector)}).length")

    def press(self, selector, key):
        self.on(selector, "focus()")
        self.browser.press(key)

    def test_a_strided_load_is_drawn_against_its_sectors(self):
        self.build(HERE / "cases/access/gather_every_fourth.cu")
        self.open()
        self.assertIn("in[i * stride]", self.text("[aria-current=true]"))
        self.assertIn("16 sectors of 32 bytes, and uses 128 of those 512", self.text("#verdict"))
        self.assertEqual((self.count(".lane"), self.count(".sector")), (32, 16))
        self.assertIn("sample", self.text("header"))
        self.assertIn("on an H100. Its limit is launch cost.", self.text("#estimate"))
        self.assertEqual((self.count(".limit"), self.count(".limit.waste")), (11, 1))
        self.assertEqual(self.count("#roofline .roof"), 1)

        self.press("#map", "ArrowRight")
        self.assertEqual(self.text("#element"), "Element 1 was not loaded.")
        self.press("#map", "ArrowDown")
        for _ in range(3):
            self.browser.press("ArrowRight")
        self.assertIn(
            "68 was loaded 1 time, first by block (0,0,0), thread (17,0,0)", self.text("#element")
        )

        self.press("#access", "ArrowDown")
        self.assertEqual(self.count(".sector"), 4)

    def test_a_column_of_a_tile_takes_32_passes(self):
        self.build(HERE / "cases/access/transpose_unpadded_tile.cu")
        self.open()
        self.assertIn("31 bank conflicts", self.text("#verdict"))
        self.assertEqual((self.count(".pass"), self.count(".pass .waste")), (32, 31))
        self.press("#warp-on", "Enter")
        self.assertIn("(row 0, column 1) was loaded 1 time", self.text("#element"))
        self.assertIn("thread (0,1,0)", self.text("#element"))

        # Tab leads from the list of kernels to the first line that has counts.
        self.press("#kernel", "Tab")
        self.browser.press("Enter")
        self.assertIn("tile[ty][tx] =", self.text("[aria-current=true]"))
        heats = self.browser.evaluate(
            "[...document.querySelectorAll('button.line')].map(e => +e.style.getPropertyValue('--heat'))"
        )
        self.assertTrue(heats[1] < heats[0] < heats[2], heats)

    def test_a_divergent_tree_loses_lanes_at_each_iteration(self):
        self.build(HERE / "cases/access/three_reductions.cu")
        self.open()
        for idle in (16, 24, 28, 30, 31):
            self.assertEqual(self.count(".lane .idle"), idle)
            self.press("#iteration-on", "Enter")
        self.press("#kernel", "ArrowDown")
        self.assertIn("Kernel folded", self.text("#summary"))

    def test_streams_show_what_may_overlap_and_why_not(self):
        self.build(HERE / "profiled/pipeline.cu")
        self.open()
        self.assertIn("4 of the 4 copies may run at the same time", self.text("#overlap"))
        self.assertEqual((self.count(".operation"), self.count(".wait")), (7, 2))
        self.assertTrue(self.on("#stream-finding", "hidden"))
        widths = self.browser.evaluate(
            "[...document.querySelectorAll('.operation rect')].map(e => e.width.baseVal.value)"
        )
        self.assertGreater(len(set(widths)), 2, widths)
        self.open("by mistake")
        self.assertIn("the default stream takes turns", self.text("#stream-finding"))
        self.assertFalse(self.on("#stream-finding", "hidden"))
        self.assertIn("triple, in default stream", self.text("#operations li:nth-child(5)"))
        self.assertIn("after 3, 4", self.text("#operations li:nth-child(5)"))

    def test_a_fault_is_drawn_in_its_lane_and_line(self):
        self.build_text(LOOP, "--check")
        self.open("3", "2", "1", "too short", exit_code=1)
        self.assertIn("out-of-bounds global write", self.text("#faults"))
        self.assertIn("lane 26. It uses element 1530, but", self.text("#verdict"))
        self.assertEqual(self.on("#warp", "value"), "7 of block (2,0,0)")
        self.assertEqual(self.on("#iteration", "value"), "1")
        self.assertIn("values[(round", self.text(".faulty[aria-current=true]"))
        self.assertIn("past the end", self.text("#element"))

    def test_a_fault_on_the_host_marks_the_operation(self):
        self.build(HERE / "cases/faulty/managed_read_without_sync.cu", "--check")
        self.open(exit_code=1)
        self.assertIn("missing wait on the host", self.text("#faults"))
        self.assertEqual(self.count(".operation .involved"), 1)

    def test_the_sample_is_bounded(self):
        self.build_text(LOOP)
        self.open("64", "100", "1")
        self.assertIn("16384 of the array's 1638400 elements", self.text("#map-note"))
        self.assertEqual(self.count("#iteration option"), 16)
        self.open("2", "1", "500")
        self.assertIn("leaves out 400 later operations", self.text("#streams-note"))

    def test_source_text_and_names_stay_text(self):
        line = "</script><img src=x onerror=alert(1)><!-- &amp; \xff"
        self.build_text(
            f"template <int n> __global__ void k(int* p) {{ *p = n; }}  // {line}\n"
            "int main() { int* p; cudaMalloc(&p, 4); k<1><<<1, 1>>>(p); }",
            name="<b>&.cu",
        )
        self.open()
        self.assertIn(line[:-1], self.text("#source"))
        self.assertEqual((self.text("#source h3"), self.text("#kernel")), ("<b>&.cu", "k<1>"))
        self.assertEqual(self.count("img, b"), 0)

        (self.folder / "<b>&.cu").unlink()
        self.open()
        self.assertIn("not available", self.text("[aria-current=true]"))

    def test_the_page_holds_no_source_but_that_of_its_kernels(self):
        self.build_text(
            """const char* password = "secret 1";
            __device__ int twice(int x) {
                const int sum = x + x;
                // in the helper
                return sum * x;
            }
            __global__ void unused(int* p) { *p = 0; }  // secret 2
            __global__ void used(int* p) {
                // in the kernel
                p[threadIdx.x] = twice(threadIdx.x);
            }
            int main() { int* p; cudaMalloc(&p, 128); used<<<1, 32>>>(p); }  // secret 3"""
        )
        self.open()
        self.assertNotIn("secret", self.page.read_text())
        for line in ("x + x", "void used(", "in the kernel", "in the helper"):
            self.assertIn(line, self.text("#source"))

    def test_no_kernel_and_a_bad_path(self):
        self.build_text('#include <cstdio>\nint main() { puts("ran"); }')
        self.open()
        self.assertIn("none was launched", self.text("#kernel"))
        refused = self.call("./a.out", PRIMER_PROFILE_HTML="no/such/folder.html")
        self.assertEqual((refused.returncode, refused.stdout), (1, "ran\n"))
        self.assertIn("cannot write no/such/folder.html", refused.stderr)

    def test_lab_draws_the_first_failing_case(self):
        lab = self.programs / "lab"
        shutil.copy(HERE / "../../labs/saxpy/mistakes/no_guard.cu", self.folder / "saxpy.cu")
        checked = self.call(lab, "check", ".", "--no-gpu", "--html", self.page)
        self.assertEqual(checked.returncode, 1, checked.stderr)
        self.assertIn("is drawn in", checked.stdout)
        self.browser.open(self.page)
        self.assertIn("saxpy.cu:", self.text("#faults"))
        self.assertIn("The fault is in lane", self.text("#verdict"))
        self.assertIn("__global__", self.text("#source"))

        again = self.call(lab, "check", ".", "--no-gpu", "--html", self.page)
        self.assertIn("is drawn in", again.stdout)
        answer = (self.folder / "saxpy.cu").read_text()
        for slip in ("no/such/folder.html", "saxpy.cu"):
            refused = self.call(lab, "check", "--no-gpu", "--html", slip)
            self.assertEqual(refused.returncode, 2)
            self.assertIn("cannot write " + slip, refused.stderr)
            self.assertIn("Score:", refused.stdout)
        self.assertEqual((self.folder / "saxpy.cu").read_text(), answer)
        (self.folder / "saxpy.cu").write_text("This is not CUDA.")
        self.assertIn(
            "No page", self.call(lab, "check", ".", "--no-gpu", "--html", "b.html").stdout
        )
        self.assertFalse((self.folder / "b.html").exists())


if __name__ == "__main__":
    if CHROMIUM is None and os.environ.get("PRIMER_REQUIRE_CHROMIUM") != "1":
        print("chromium is not installed")
        sys.exit(SKIPPED)
    PageTest.programs = Path(sys.argv.pop(1)).resolve()
    unittest.main()
