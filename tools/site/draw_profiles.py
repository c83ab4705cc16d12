"""Takes the lessons' and the manual's pictures from the profiler's pages. It needs chromium.

Usage: draw_profiles.py BUILD
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/emulator"))
from browser import Browser  # noqa: E402

# The picture, the sample's flags, some text of the line to show, and which of its accesses.
PICTURES = [
    ("vectorAdd/float4.png", "--variant float4 --size 64Ki", "const float4 p", "global load"),
    ("transpose/naive.png", "--variant naive", "out[", "global store"),
    ("transpose/tiled.png", "--variant tiled", "= tile[", "shared load"),
    ("transpose/padded.png", "--variant padded", "= tile[", "shared load"),
    ("histogram/shared.png", "--variant shared --size 64Ki", "&own[", "shared atomic"),
    ("histogram/lane-copies.png", "--variant lane-copies --size 64Ki", "&own[word", "shared atomic"),
    ("sort/radix.png", "--variant radix", "sortedKeys[", "global store"),
    ("sparse/thread-per-row.png", "--variant thread-per-row --matrix banded", "values[", "global load"),
]
# The manual's picture, its program and that one's arguments, the parts to show, and the window's width.
PAGES = [
    ("bank-conflict.png", "cases/access/transpose_unpadded_tile.cu", [], "header, #source-section, #warp-section", 1180),
    ("estimate.png", "profiled/slow.cu", ["divergent-arithmetic"], "#limits-section, #roofline-section", 1180),
    ("strided-load.png", "cases/access/gather_every_fourth.cu", [], "#warp-section", 860),
    ("streams.png", "profiled/pipeline.cu", ["by mistake"], "#streams-section", 1540),
]
KEEP = """parts => document.querySelectorAll('header, main > *').forEach(part => part.matches(parts) || part.remove())"""
CHOOSE = """(line, kind) => {
    [...document.querySelectorAll('button.line')].find(button => button.textContent.includes(line)).click();
    const list = document.querySelector('#access');
    if (!list.value.includes(kind)) list.value = [...list.options].find(option => option.text.includes(kind)).value;
    list.dispatchEvent(new Event('change'));
    return document.querySelector('#verdict').textContent;
}"""


def draw(browser: Browser, programs: Path, picture: str, flags: str, line: str, kind: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        command = [str(programs / picture.split("/")[0]), "--counts", *flags.split()]
        subprocess.run(command, env={**os.environ, "PRIMER_PROFILE_HTML": str(page)}, check=True, stdout=subprocess.DEVNULL)
        browser.open(page)
    print(picture, browser.evaluate(f"({CHOOSE})(...{json.dumps([line, kind])})"))
    browser.save_screenshot(ROOT / "samples" / picture, "#warp-picture")


def draw_page(browser: Browser, programs: Path, picture: str, source: str, arguments: list[str], parts: str) -> None:
    file = ROOT / "tests/emulator" / source
    with tempfile.TemporaryDirectory() as folder:
        program, page = Path(folder, file.stem), Path(folder, "page.html")
        subprocess.run([programs / "cpu-nvcc", "--profile", file, "-o", program], check=True)
        environment = {**os.environ, "PRIMER_PROFILE_HTML": str(page)}
        subprocess.run([program, *arguments], env=environment, cwd=file.parent, check=True, capture_output=True)
        browser.open(page)
    browser.evaluate(f"({KEEP})({json.dumps(parts)})")
    browser.save_screenshot(ROOT / "docs/pictures" / picture, "body")


if __name__ == "__main__":
    chromium = Browser("chromium")
    binaries = Path(sys.argv[1], "bin").resolve()
    for name, source_file, words, shown, width in PAGES:
        chromium.resize(width, 1000)
        draw_page(chromium, binaries, name, source_file, words, shown)
    chromium.resize(820, 1000)
    for each in PICTURES:
        draw(chromium, binaries, *each)
    chromium.close()
