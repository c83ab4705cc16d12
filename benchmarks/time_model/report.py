"""Compares the emulator's estimates with the times that a GPU measured, and plots them.

Each set is two files that its program printed: on a GPU, and on the emulator.

    python3 benchmarks/time_model/report.py --set first h100.csv emulator.csv --plot a.svg
"""

import argparse
import csv
import itertools
import statistics
from pathlib import Path

LEAST_MICROSECONDS = 10  # a shorter time is mostly the cost of its launch
REAL_GAIN = 1.5
SHOWN_GAIN = 1.25

Name = tuple[str, str]  # the group and the variant
Times = dict[Name, tuple[float, float]]  # measured and estimated


def read_times(measured: Path, estimated: Path) -> Times:
    def read(path: Path, column: str) -> dict[Name, float]:
        rows = csv.DictReader(path.read_text().splitlines())
        return {(row["group"], row["variant"]): float(row[column]) for row in rows}

    truth = read(measured, "measured_microseconds")
    return {
        name: (truth[name], estimate)
        for name, estimate in read(estimated, "estimated_microseconds").items()
        if truth.get(name, 0) >= LEAST_MICROSECONDS
    }


def summarise(title: str, times: Times) -> None:
    factors = {name: max(a / b, b / a) for name, (a, b) in times.items()}
    gains = {
        (slow, fast): times[slow][1] / times[fast][1] >= SHOWN_GAIN
        for slow, fast in itertools.permutations(times, 2)
        if slow[0] == fast[0] and times[slow][0] / times[fast][0] >= REAL_GAIN
    }
    print(f"{title}: {len(times)} kernels")
    print(f"  median factor {statistics.median(factors.values()):.2f}")
    print(f"  within a factor of 2: {sum(factor <= 2 for factor in factors.values())}")
    print(f"  gains that show: {sum(gains.values())} of {len(gains)}")
    for name in sorted(factors, key=lambda name: -factors[name])[:6]:
        print(f"  {'/'.join(name)}: measured {times[name][0]} us, estimated {times[name][1]} us")
    for (slow, fast), shows in gains.items():
        if not shows:
            print(f"  hidden gain in {slow[0]}: from {slow[1]} to {fast[1]}")


def plot(sets: dict[str, Times], path: Path) -> None:
    import matplotlib.pyplot as plt  # only the plot needs it

    plt.rcParams["svg.fonttype"] = "none"
    figure, axes = plt.subplots(figsize=(6.4, 6), layout="constrained")
    ends = [5, 50_000]
    axes.fill_between(
        ends, [x / 2 for x in ends], [x * 2 for x in ends], color="0.92", label="a factor of 2"
    )
    axes.loglog(ends, ends, color="0.5", linewidth=1)
    for (title, times), marker in zip(sets.items(), itertools.cycle("o^s")):
        axes.scatter(*zip(*times.values()), s=18, marker=marker, label=f"{title} set")
    axes.set(xlim=ends, ylim=ends, xlabel="Measured on an H100 (µs)", ylabel="Estimated (µs)")
    axes.legend()
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--set", nargs=3, action="append", required=True, metavar=("NAME", "MEASURED", "ESTIMATED")
    )
    parser.add_argument("--plot", type=Path, help="the picture to write")
    arguments = parser.parse_args()
    try:
        sets = {name: read_times(Path(a), Path(b)) for name, a, b in arguments.set}
    except OSError as error:
        parser.error(str(error))
    except (KeyError, ValueError, TypeError):
        parser.error("a set needs what its program printed on a GPU, and then on the emulator")
    for title, times in sets.items():
        if not times:
            parser.error(f"the two files of {title} have no kernel in common")
        summarise(title, times)
    if arguments.plot:
        plot(sets, arguments.plot)


if __name__ == "__main__":
    main()
