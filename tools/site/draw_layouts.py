"""Draws the lessons' figures of layouts, and the architecture's. Run it again after you change one."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The profiler's colours. They differ in lightness too, so nothing depends on telling hues apart.
INK, PALE, LIGHT, BLUE, ORANGE = "#1b1f24", "#f3f5f7", "#bcd9f0", "#0b62a4", "#f5b041"
Cell = tuple[object, str]  # its label, and its colour


class Figure:
    def __init__(self, path: str, width: int, height: int) -> None:
        self.path = ROOT / path
        self.parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
            'font-family="sans-serif" font-size="14">',
            '<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">'
            '<path d="M0 0L8 4L0 8Z"/></marker>',
            '<rect width="100%" height="100%" fill="white"/>',
        ]

    def text(self, x: float, y: float, words: object, anchor: str = "start", colour: str = INK) -> None:
        self.parts.append(f'<text x="{x:g}" y="{y + 5:g}" text-anchor="{anchor}" fill="{colour}">{escape(str(words))}</text>')

    def box(self, x: float, y: float, width: float, height: float, colour: str, label: object = "") -> None:
        self.parts.append(f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{colour}" stroke="#8a949e"/>')
        lines = str(label).splitlines()
        for i, line in enumerate(lines):
            middle = y + height / 2 + (i - (len(lines) - 1) / 2) * 18
            self.text(x + width / 2, middle, line, "middle", "white" if colour == BLUE else INK)

    def grid(self, x: float, y: float, rows: int, columns: int, cell: Callable[[int, int], Cell], side: int = 26) -> None:
        for row in range(rows):
            for column in range(columns):
                label, colour = cell(row, column)
                self.box(x + column * side, y + row * side, side, side, colour, label)

    def row(self, x: float, y: float, title: str, cells: Sequence[Cell], side: int = 30) -> None:
        self.text(x - 10, y + side / 2, title, "end")
        self.grid(x, y, 1, len(cells), lambda _, column: cells[column], side)

    def arrow(self, x: float, y: float, to_x: float, to_y: float) -> None:
        self.parts.append(f'<path d="M{x:g} {y:g}L{to_x:g} {to_y:g}" stroke="{INK}" marker-end="url(#tip)"/>')

    def key(self, x: float, y: float, *entries: Cell) -> None:
        for i, (meaning, colour) in enumerate(entries):
            self.box(x, y + 24 * i, 16, 16, colour)
            self.text(x + 24, y + 24 * i + 8, meaning)

    def save(self) -> None:
        self.path.write_text("\n".join([*self.parts, "</svg>\n"]), encoding="utf-8")


def thread_indices() -> Figure:
    figure = Figure("samples/hello/indices.svg", 490, 206)
    for block, colour in enumerate((LIGHT, ORANGE)):
        x = 110 + 170 * block
        figure.text(x + 76, 12, f"block {block}", "middle")
        for row, (title, first, step) in enumerate((("blockIdx.x", block, 0), ("threadIdx.x", 0, 1), ("global index", 4 * block, 1))):
            cells: list[Cell] = [(first + step * thread, BLUE if row == 2 else colour) for thread in range(4)]
            figure.row(x, 28 + 38 * row + 14 * (row // 2), "" if block else title, cells, 38)
    figure.text(110, 174, "Each column is one thread. blockDim.x is 4.")
    figure.text(110, 194, "global index = blockIdx.x * blockDim.x + threadIdx.x")
    return figure


def guard() -> Figure:
    figure = Figure("samples/vectorAdd/guard.svg", 500, 172)
    for thread in range(12):
        x = 80 + 32 * thread + 12 * (thread // 4)
        figure.row(x, 26, "" if thread else "thread", [(thread, BLUE if thread < 10 else ORANGE)], 32)
        if thread < 10:
            figure.arrow(x + 16, 58, x + 16, 92)
            figure.row(x, 92, "" if thread else "element", [(thread, LIGHT)], 32)
        if thread % 4 == 2:
            figure.text(x, 12, f"block {thread // 4}", "middle")
    figure.key(80, 144, ("stopped by if (i < size), where size is 10", ORANGE))
    return figure


def short_rows() -> Figure:
    figure = Figure("samples/softmax/short-rows.svg", 560, 272)

    def lane(row: int, column: int) -> Cell:
        number = 4 * row + column % 4
        return number, BLUE if number == 5 else LIGHT if row == 1 else PALE

    figure.text(210, 12, "10 columns", "middle")
    for row in range(8):
        figure.text(8, 41 + 30 * row, f"row {row}")
    figure.grid(60, 26, 8, 10, lane, 30)
    figure.key(376, 48, ("lane 5's values", BLUE), ("the rest of its row", LIGHT))
    return figure


def gemv_block() -> Figure:
    figure = Figure("samples/gpt2/gemv.svg", 580, 232)
    for column, thread in enumerate((0, 1, 2, None, 95)):
        x = 60 + 80 * column
        figure.text(x + 40, 12, "..." if thread is None else f"thread {thread}", "middle")
        for y, words in ((26, "8 floats"), (72, "8 halves"), (102, "8 halves"), (132, "8 halves")):
            figure.box(x, y, 80, 30, BLUE if thread == 1 else PALE, "..." if thread is None else words)
    figure.text(8, 41, "x")
    for row in range(3):
        y = 87 + 30 * row
        figure.text(8, y, f"row {row}")
        figure.arrow(464, y, 494, y)
        figure.box(498, y - 15, 70, 30, ORANGE, f"y[{row}]")
    figure.key(60, 178, ("what one thread loads: x once, and its part of each row", BLUE), ("the block's sum of a row", ORANGE))
    return figure


def reduction_tree() -> Figure:
    figure = Figure("samples/reduction/tree.svg", 460, 236)
    values = [3, 1, 7, 0, 4, 1, 6, 3]
    figure.row(130, 10, "shared memory", [(value, LIGHT) for value in values], 38)
    for step, gap in enumerate((4, 2, 1), 1):
        y = 10 + 60 * step
        for thread in range(gap):
            values[thread] += values[thread + gap]
            for source in (thread, thread + gap):
                figure.arrow(149 + 38 * source, y - 22, 149 + 38 * thread, y)
        figure.row(130, y, f"step {step}", [(value, BLUE) for value in values[:gap]], 38)
    return figure


def scan_steps() -> Figure:
    figure = Figure("samples/scan/steps.svg", 560, 260)
    values = [3, 1, 4, 1, 5, 9, 2, 6]
    figure.row(70, 10, "values", [(value, LIGHT) for value in values], 38)
    for step, gap in enumerate((1, 2, 4), 1):
        y = 10 + 68 * step
        values = [value + (values[i - gap] if i >= gap else 0) for i, value in enumerate(values)]
        figure.row(70, y, f"gap {gap}", [(value, BLUE if i >= gap else LIGHT) for i, value in enumerate(values)], 38)
        for i in range(gap, 8):
            figure.arrow(89 + 38 * (i - gap), y - 30, 89 + 38 * i, y)
        figure.text(386, y + 19, f"sums of up to {2 * gap} values")
    return figure


def gemm_tiles() -> Figure:
    figure = Figure("samples/matrixMul/tiles.svg", 640, 372)
    for name, x, y, width, height in (("A", 40, 190, 150, 150), ("B", 220, 24, 180, 150), ("C", 220, 190, 180, 150)):
        figure.box(x, y, width, height, PALE)
        figure.text(x + 8, y + 14, name)
    figure.box(40, 240, 150, 50, LIGHT)
    figure.box(280, 24, 60, 150, LIGHT)
    figure.box(100, 240, 30, 50, ORANGE)
    figure.box(280, 84, 60, 30, ORANGE)
    figure.box(280, 240, 60, 50, BLUE)
    for x, y, size in ((22, 265, "BM"), (115, 302, "BK"), (310, 12, "BN"), (356, 99, "BK"), (115, 356, "K"), (310, 356, "N"), (414, 265, "M")):
        figure.text(x, y, size, "middle")
    figure.key(430, 40, ("one block's tile of C", BLUE), ("all that the block reads", LIGHT), ("one K tile", ORANGE))
    return figure


def lane_patches() -> Figure:
    figure = Figure("samples/matrixMul/patches.svg", 520, 290)

    def patch(row: int, column: int) -> Cell:
        lane = row % 4 * 8 + column % 8
        return lane, BLUE if lane == 0 else LIGHT if lane < 8 else PALE

    figure.text(294, 12, "64 columns", "middle")
    figure.text(8, 128, "32 rows")
    figure.grid(86, 24, 8, 16, patch)
    figure.key(86, 242, ("lane 0's four patches of 4 x 4", BLUE), ("those of lanes 1 to 7", LIGHT))
    return figure


def halo() -> Figure:
    figure = Figure("samples/imageFilter/pictures/halo.svg", 580, 176)

    def pixel(row: int, column: int) -> Cell:
        is_in_tile = 0 < row < 5 and 0 < column < 7
        return "•" if row < 3 and column < 3 else "", BLUE if is_in_tile else ORANGE

    figure.grid(10, 10, 6, 8, pixel)
    figure.key(240, 40, ("the tile, with one thread for each pixel", BLUE), ("the halo", ORANGE))
    figure.text(248, 96, "•", "middle")
    figure.text(264, 96, "what the first thread's 3 x 3 stencil reads")
    return figure


MATRIX = [[5, 0, 0, 1], [0, 0, 0, 0], [2, 3, 0, 4], [0, 0, 6, 0]]
ROW_COLOURS = [BLUE, PALE, ORANGE, LIGHT]
NONZEROS = [[(column, value) for column, value in enumerate(row) if value] for row in MATRIX]


def csr() -> Figure:
    figure = Figure("samples/sparse/csr.svg", 480, 156)
    figure.grid(10, 18, 4, 4, lambda r, c: (MATRIX[r][c], ROW_COLOURS[r]) if MATRIX[r][c] else ("", "white"), 30)
    starts = [sum(map(len, NONZEROS[:row])) for row in range(5)]
    figure.row(240, 10, "rowStart", list(zip(starts, [*ROW_COLOURS, "white"])))
    for row, start in enumerate(starts):
        figure.arrow(255 + 30 * row, 40, 240 + 30 * start, 80)
    for part, title in enumerate(("columns", "values")):
        cells = [(each[part], ROW_COLOURS[row]) for row in range(4) for each in NONZEROS[row]]
        figure.row(240, 80 + 36 * part, title, cells)
    return figure


def ell() -> Figure:
    figure = Figure("samples/sparse/ell.svg", 480, 170)
    slots = [(row, slot) for slot in range(3) for row in range(4)]
    for slot in range(3):
        figure.text(150 + 120 * slot, 12, f"slot {slot}", "middle")
    figure.row(90, 26, "row", [(row, PALE) for row, _ in slots])
    for part, title in enumerate(("columns", "values")):
        cells: list[Cell] = [
            (NONZEROS[row][slot][part], ROW_COLOURS[row]) if slot < len(NONZEROS[row]) else ("", "white") for row, slot in slots
        ]
        figure.row(90, 66 + 36 * part, title, cells)
    figure.key(90, 144, ("padding", "white"))
    return figure


def lane_in_fragment(row: int, column: int) -> int:
    return row % 8 * 4 + column % 8 // 2


def mma_fragments() -> Figure:
    figure = Figure("samples/tensorMatmul/fragments.svg", 680, 270)
    figure.text(10, 14, "The lanes in one 8 x 8 matrix")
    figure.grid(10, 30, 8, 8, lambda r, c: (lane_in_fragment(r, c), BLUE if lane_in_fragment(r, c) == 6 else PALE))
    figure.key(10, 246, ("lane 6", BLUE))
    for x, title, rows in (
        (250, "A, 16 x 16", [["a[0]", "a[2]"], ["a[1]", "a[3]"]]),
        (420, "B, 16 x 8", [["b0"], ["b1"]]),
        (520, "accumulator, 16 x 8", [["acc[0]\nacc[1]"], ["acc[2]\nacc[3]"]]),
    ):
        figure.text(x, 14, title)
        for row, registers in enumerate(rows):
            for column, name in enumerate(registers):
                figure.box(x + 70 * column, 30 + 70 * row, 70, 70, LIGHT, name)
    return figure


def swizzle() -> Figure:
    figure = Figure("samples/tensorMatmul/swizzle.svg", 560, 290)
    for row in range(8):
        figure.text(8, 43 + 26 * row, f"row {row}")
    figure.text(60, 14, "plain: 8 turns")
    figure.grid(60, 30, 8, 8, lambda _, c: (c, ORANGE if c == 0 else PALE))
    figure.text(320, 14, "swizzled: 1 turn")
    figure.grid(320, 30, 8, 8, lambda r, c: (c ^ r, BLUE if c == r else PALE))
    figure.text(60, 256, "Each cell is a chunk of 16 bytes, and each column is four banks.")
    figure.text(60, 276, "ldmatrix reads chunk 0 of every row.")
    return figure


def attention_tiles() -> Figure:
    figure = Figure("samples/attention/tiles.svg", 620, 226)
    # Each matrix, and the tile of it that one step uses.
    for name, x, y, width, height, tile in (
        ("Q", 10, 30, 40, 160, (0, 40, 40, 40)),
        ("K transposed", 80, 90, 160, 40, (80, 0, 40, 40)),
        ("scores", 270, 30, 160, 160, (80, 40, 40, 40)),
        ("V", 480, 30, 40, 160, (0, 80, 40, 40)),
        ("out", 560, 30, 40, 160, (0, 40, 40, 40)),
    ):
        figure.text(x + width / 2, y - 14, name, "middle")
        figure.box(x, y, width, height, PALE)
        figure.box(x + tile[0], y + tile[1], tile[2], tile[3], BLUE)
    for x, sign in ((65, "x"), (255, "="), (455, "x"), (540, "=")):
        figure.text(x, 110, sign, "middle")
    figure.key(10, 202, ("what one block uses in one step", BLUE))
    figure.text(350, 210, "length x length", "middle")
    return figure


def score_fragments() -> Figure:
    figure = Figure("samples/attention/fragments.svg", 660, 490)

    def score(row: int, column: int) -> Cell:
        lane = lane_in_fragment(row, column)
        return lane, BLUE if lane == 5 else LIGHT if lane // 4 == 1 else PALE

    for j in range(2):
        figure.text(80 + 218 * j, 14, f"s[{j}]: keys {8 * j} to {8 * j + 7}")
        for half in range(2):
            figure.grid(80 + 218 * j, 30 + 214 * half, 8, 8, score)
        figure.text(516, 120 + 214 * j, f"s[j][{2 * j}] and s[j][{2 * j + 1}]")
        figure.text(516, 140 + 214 * j, f"become p[{j}], p[{j + 2}]")
    for query in (0, 7, 8, 15):
        figure.text(8, 43 + 26 * query + 6 * (query // 8), f"query {query}")
    figure.key(80, 464, ("lane 5's scores", BLUE))
    figure.key(298, 464, ("the lanes that share its two queries", LIGHT))
    return figure


def path_of(name: str, steps: Sequence[tuple[str, str, str]]) -> Figure:
    """Steps from top to bottom: each has a folder, what happens there, and a colour."""
    figure = Figure(f"docs/pictures/{name}.svg", 640, 66 * len(steps))
    for i, (folder, what, colour) in enumerate(steps):
        y = 10 + 66 * i
        figure.box(10, y, 170, 44, colour, folder)
        for line, words in enumerate(what.splitlines()):
            figure.text(196, y + 13 + 18 * line, words)
        if i > 0:
            figure.arrow(95, y - 22, 95, y)
    return figure


def launch_path() -> Figure:
    return path_of(
        "launch",
        [
            ("driver", "When you build: clang makes host code and PTX,\nand the PTX is put inside the program.", PALE),
            ("api", "kernel<<<...>>>() checks the launch,\nand queues it in a stream.", LIGHT),
            ("model", "The stream's turn comes. The model knows the memory,\nand which operations must come before which.", LIGHT),
            ("ptx", "The kernel's text is decoded once,\nby the tables of instructions.", LIGHT),
            ("engine", "Each block runs, a warp at a time.\nEvery access goes through locate().", BLUE),
            ("checker, profiler", "Observers are told of each warp's request.\nThe engine does not know who listens.", ORANGE),
            ("report", "A fault gets its source line and its usual fix,\nas text and as JSON.", ORANGE),
        ],
    )


def submission_path() -> Figure:
    return path_of(
        "submission",
        [
            ("uploads", "The download is read in memory.\nEach student's answer is chosen from their files.", LIGHT),
            ("content", "lab.json gives the cases and their limits.\nA seed gives the inputs.", LIGHT),
            ("running", "In the sandbox: cpu-nvcc --check builds the answer\nwith a harness, and each case is run.", ORANGE),
            ("observers", "In the sandbox: they count what the call did,\nand write that as JSON beside the results.", ORANGE),
            ("marking", "The results are compared with the reference's,\nand a failure gets a diagnosis.", LIGHT),
            ("classroom", "The marks folder keeps every attempt,\nand applies late penalties and overrides.", LIGHT),
            ("gradebook", "lab export matches students with rows,\nand writes the file to import.", LIGHT),
        ],
    )


if __name__ == "__main__":
    for draw in (
        thread_indices, guard, short_rows, gemv_block, reduction_tree, scan_steps, gemm_tiles, lane_patches, halo, csr,
        ell, mma_fragments, swizzle, attention_tiles, score_fragments, launch_path, submission_path,
    ):  # fmt: skip
        draw().save()
