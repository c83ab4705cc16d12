"""Runs the manual's examples that need no GPU, each page in a folder of its own.

Usage: examples_test.py BUILD [PAGE]...

A console block must print each line that it shows, in order. It may leave lines out. On the pages
that a new user starts from, the sh blocks must succeed too.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIRST_PAGES = ("README.md", "samples/README.md", "docs/teaching.md", "docs/cluster-and-ci.md")
NEEDS_A_GPU = re.compile(r"NVIDIA|GB/s|^\$ (nvcc|ncu) ", re.MULTILINE)
# The build is there already, and gdb's sessions have tests of their own.
NOT_RUN = re.compile(r"^(\./quickstart|cmake --build|export PATH)|gdb ")
SKIPPED = 77

CLASS = r"""
    mkdir class && cd class && lab=../labs/saxpy
    cp $lab/solution.cu onestudent_101_5001_saxpy.cu
    cp $lab/mistakes/no_guard.cu twostudent_102_5002_saxpy.cu
    sed 's/threads/perBlock/g' $lab/solution.cu >threestudent_103_5003_saxpy.cu
    cp $lab/solution.cu fourstudent_104_5004_saxpy.cu
    touch fivestudent_105_5005_report.pdf
    cmake -E tar cf ../submissions.zip --format=zip -- * && cd ..
    printf '%s\n' 'Student,ID,Lab 2 (902)' 'Points Possible,,10' '"One, Student",101,' '"Two, Student",102,' \
        '"Three, Student",103,' '"Four, Student",104,' '"Five, Student",105,' '"Six, Student",106,' >export.csv
"""

# What the text around an example says has happened, by the start of its first command.
BEFORE = {
    "lab check my-saxpy": """
        lab start saxpy my-saxpy
        sed 's|n / threads|max(1, n / threads)|' labs/saxpy/mistakes/rounds_down.cu >my-saxpy/saxpy.cu""",
    "lab grade saxpy": CLASS,
    "lab export marks": CLASS + "lab grade saxpy submissions.zip --out marks",
    "lab grade ./my-saxpy-lab": """
        cp -r labs/saxpy/ my-saxpy-lab && sed -i 's/"n": 4096/"n": 4097/' my-saxpy-lab/lab.json
        printf 'id,score\\n102,7.5\\n' >marks/overrides.csv""",
}


def run(script, folder):
    command = ["bash", "-Pec", script]  # after cd, $PWD has no links
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)


def plain(line):
    """Columns are narrower where a lesson leaves rows out, and each run has a seed of its own."""
    return re.sub(r"seed \d+", "seed N", " ".join(line.split()))


def with_columns_of(shown, lines):
    """A lesson may also leave some variants out of the table that --counts prints."""
    wanted: list[str] = next((line.split() for line in shown if line.startswith("  count  ")), [])
    heading: list[str] = []
    for line in lines:
        cells = re.split(" {2,}", line.strip())
        heading = cells if wanted and cells[0] == "count" else heading
        yield " ".join(c for c, name in zip(cells, heading) if name in wanted) if len(cells) == len(heading) else line


def first_line_missing(shown, printed):
    rest = map(plain, with_columns_of(shown, printed.splitlines()))
    return next((line for line in map(plain, shown) if line not in ("", "...") and line not in rest), None)


def flaw_in(kind, block, folder):
    lines = block.splitlines()
    if kind == "sh":
        commands = [line for line in lines if not NOT_RUN.search(line)]
    else:
        commands = [line[2:] for line in lines if line.startswith("$ ")]
    for start, script in BEFORE.items():
        if commands and commands[0].startswith(start) and (before := run(script, folder)).returncode != 0:
            return f"its preparation failed:\n{before.stdout}"
    ran = run("\n".join(commands), folder)
    if kind == "sh":
        return f"it failed:\n{ran.stdout}" if ran.returncode != 0 else None
    missing = first_line_missing([line for line in lines if not line.startswith("$ ")], ran.stdout)
    return missing and f"it did not print '{missing}', but:\n{ran.stdout}"


def examples_of(page):
    kinds = "console|sh" if page in FIRST_PAGES else "console"
    for kind, block in re.findall(rf"^```({kinds})\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL):
        if kind == "sh" or not (NEEDS_A_GPU.search(block) or NOT_RUN.search(block)):
            yield kind, block


def main(build, *chosen):
    assert first_line_missing(["a  1", "...", "c"], "a 1\nb\nc") is None
    assert first_line_missing(["c", "a 1"], "a 1\nb\nc") == "a 1"
    os.environ["PATH"] = f"{os.environ['PATH']}:{Path(build).resolve()}/bin"
    can_grade = os.environ.get("PRIMER_REQUIRE_SANDBOX") == "1" or (
        shutil.which("bwrap") and run("bwrap --unshare-all --ro-bind / / --proc /proc true", ROOT).returncode == 0
    )
    if not can_grade:
        print("bubblewrap cannot run here")
        return SKIPPED
    found = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("samples/**/README.md")]
    tried = failed = 0
    for page in chosen or sorted(str(path.relative_to(ROOT)) for path in found):
        with tempfile.TemporaryDirectory() as folder:
            for name in ("LICENSE", "docs", "labs", "samples", "tests"):
                Path(folder, name).symlink_to(ROOT / name)
            Path(folder, "build").mkdir()
            Path(folder, "build/cpu").symlink_to(Path(build).resolve())
            for kind, block in examples_of(page):
                tried += 1
                if flaw := flaw_in(kind, block.replace("/tmp/", f"{folder}/"), folder):
                    failed += 1
                    print(f"{page}, the example at '{block.splitlines()[0]}': {flaw}")
    print(f"{tried - failed} of {tried} examples work.")
    return 0 if failed == 0 and tried >= (1 if chosen else 25) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
