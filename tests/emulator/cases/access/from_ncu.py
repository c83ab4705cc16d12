"""Turns Nsight Compute's raw and source pages, as CSV, into a case's known answer.

Usage: python3 from_ncu.py RAW.csv SOURCE.csv >NAME.json
       python3 from_ncu.py --metrics    lists the metrics that it needs
../README.md has the whole recipe.
"""

import csv
import json
import re
import sys
from collections import Counter

GLOBAL = "l1tex__t_{}_pipe_lsu_mem_global_op_{}.sum"
BYTES = "smsp__sass_data_bytes_mem_global_op_{}.sum"
CONFLICTS = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{}.sum"
EXECUTED = "smsp__inst_executed_op_{}_pred_on_any.sum"

# Each of the profile's keys is the sum of these metrics.
METRICS = {
    "global_load_requests": [GLOBAL.format("requests", "ld")],
    "global_load_sectors": [GLOBAL.format("sectors", "ld")],
    "global_load_bytes_used": [BYTES.format("ld"), BYTES.format("ldgsts")],
    "global_store_requests": [GLOBAL.format("requests", "st")],
    "global_store_sectors": [GLOBAL.format("sectors", "st")],
    "global_store_bytes_used": [BYTES.format("st")],
    "shared_load_requests": [EXECUTED.format("shared_ld"), EXECUTED.format("ldsm")],
    "shared_store_requests": [EXECUTED.format("shared_st")],
    "shared_bank_conflicts": [CONFLICTS.format("ld"), CONFLICTS.format("st")],
    "atomic_bank_conflicts": [CONFLICTS.format("atom")],
}
ATOMIC_BYTES = [BYTES.format("red"), BYTES.format("atom")]
OCCUPANCY = {
    "blocks_by_threads": ["launch__occupancy_limit_warps"],
    "shared_bytes_per_block": [
        "launch__shared_mem_per_block_static",
        "launch__shared_mem_per_block_dynamic",
    ],
}
GLOBAL_ATOMICS = ["ATOMG", "RED", "REDG"]
MEMORY = ["LDG", "STG", "LDGSTS", "LDS", "STS", "LDSM", "ATOMS", *GLOBAL_ATOMICS]


def opcodes_by_launch(path):
    """For each launch, how many warps and how many active lanes ran each opcode."""
    launches: list[tuple[Counter, Counter]] = []
    with open(path, newline="") as file:
        for row in csv.reader(file):
            if row[0] == "Kernel Name":
                launches.append((Counter(), Counter()))
            elif row[0] == "Address":
                columns = row
            else:
                cells = dict(zip(columns, row))
                opcode = re.sub(r"@\S+", "", cells["Source"]).split()[0].split(".")[0]
                warps, lanes = launches[-1]
                warps[opcode] += int(cells["Instructions Executed"])
                lanes[opcode] += int(cells["Predicated-On Thread Instructions Executed"])
    return launches[::2]  # Nsight Compute 2025.3 prints each launch twice


def total(row, *metrics):
    return sum(int(row[metric].replace(",", "")) for metric in metrics)


def counts_of(row, warps, lanes):
    counts = {key: total(row, *metrics) for key, metrics in METRICS.items()}
    counts["active_lanes"] = sum(lanes[opcode] for opcode in MEMORY)
    counts["global_atomics"] = sum(lanes[opcode] for opcode in GLOBAL_ATOMICS)
    counts["shared_atomics"] = lanes["ATOMS"]
    # The bytes of a request count once, however many lanes use them. The cases' atomics have 4.
    distinct_words = total(row, *ATOMIC_BYTES) // 4
    counts["atomic_collisions"] = counts["global_atomics"] - distinct_words
    counts["barriers"] = warps["BAR"]
    counts["shuffles"] = warps["SHFL"]
    counts["launches"] = 1
    return counts


def occupancy_of(row):
    return {key: total(row, *metrics) for key, metrics in OCCUPANCY.items()}


def main(raw_path, source_path):
    with open(raw_path, newline="") as file:
        rows = list(csv.DictReader(file))[1:]  # the first has the units
    launches = opcodes_by_launch(source_path)
    if len(launches) != len(rows):
        sys.exit("The two files do not list the same launches.")
    kernels: dict[str, dict] = {}
    for row, (warps, lanes) in zip(rows, launches):
        kernel = kernels.setdefault(row["Kernel Name"], {"occupancy": occupancy_of(row)})
        for key, count in counts_of(row, warps, lanes).items():
            kernel[key] = kernel.get(key, 0) + count
    print("[\n" + ",\n".join(json.dumps(kernel) for kernel in kernels.values()) + "\n]")


if __name__ == "__main__":
    if sys.argv[1:] == ["--metrics"]:
        groups = [*METRICS.values(), ATOMIC_BYTES, *OCCUPANCY.values()]
        print(",".join(metric for group in groups for metric in group))
    elif len(sys.argv) == 3:
        main(sys.argv[1], sys.argv[2])
    else:
        sys.exit(__doc__)
