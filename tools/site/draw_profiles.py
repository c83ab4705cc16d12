"""Takes the lessons' pictures of accesses from the profiler's pages. It needs chromium.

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


if __name__ == "__main__":
    chromium = Browser("chromium")
    chromium.resize(820, 1000)
    for each in PICTURES:
        draw(chromium, Path(sys.argv[1], "bin"), *each)
    chromium.close()
