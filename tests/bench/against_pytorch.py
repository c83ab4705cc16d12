#!/usr/bin/env python3
"""Times our softmax and attention beside PyTorch's, by the method of bench and in its JSON shape."""

import argparse
import json
import statistics
import sys
from pathlib import Path

WARM_UP_ROUNDS = 3
ROUNDS = 31

try:
    import torch
    from torch.nn.attention import SDPBackend, sdpa_kernel
except ImportError:
    torch = None


def time_in_turns(ours, peer):
    """The median seconds of each side. Both meet the same clocks and temperature."""
    for launch in [ours, peer] * WARM_UP_ROUNDS:
        launch()
    marks = [torch.cuda.Event(enable_timing=True) for _ in range(2 * ROUNDS + 1)]
    marks[0].record()
    for launch, mark in zip([ours, peer] * ROUNDS, marks[1:]):
        launch()
        mark.record()
    torch.cuda.synchronize()
    seconds = [start.elapsed_time(stop) / 1e3 for start, stop in zip(marks, marks[1:])]
    return statistics.median(seconds[0::2]), statistics.median(seconds[1::2])


def hold(row, amount, ours, peer, is_right):
    """Checks both sides, then times them. `row` names the contest, and `amount` is its work."""
    for side, launch in ((row["variant"], ours), (row["peer_name"], peer)):
        if not is_right(launch()):
            return {**row, "passed": False, "error": f"{side} gave a wrong result"}
    our_rate, peer_rate = (amount / seconds / 1e9 for seconds in time_in_turns(ours, peer))
    return {**row, "passed": True, "ours": our_rate, "peer": peer_rate, "ratio": our_rate / peer_rate}


def softmax_row(ops, name, columns):
    x = 3 * torch.randn(2**28 // columns, columns, device="cuda")
    expected = x.double().softmax(-1)

    def is_right(out):  # NaN fails, because every comparison with it is false
        return bool(((out - expected).abs() <= 2e-5 * expected).all())

    row = {"variant": "on-chip", "name": name, "size": f"{len(x)}x{columns}", "unit": "GB/s",
           "peer_name": "torch.softmax"}
    return hold(row, 8 * x.numel(), lambda: ops.softmax(x), lambda: x.softmax(-1), is_right)


def attention_check(q, k, v, causal):
    """Holds every element to attention in double, with the tolerance of the sample's own check."""
    expected, tolerance = (torch.empty_like(q, dtype=torch.double) for _ in range(2))
    length, width = q.shape[-2:]
    hidden = torch.ones(length, length, dtype=torch.bool, device="cuda").triu(1) & causal
    for batch in range(q.shape[0]):
        for head in range(q.shape[1]):
            at = batch, head
            scores = q[at].double() @ k[at].double().T / width**0.5
            weights = scores.masked_fill(hidden, -torch.inf).softmax(-1)
            expected[at] = weights @ v[at].double()
            tolerance[at] = 3 * 2**-11 * (weights @ v[at].double().abs()) + 2**-24
    return lambda out: bool(((out - expected).abs() <= tolerance).all())


def attention_rows(ops, notes, name, shape, causal=False, variant=""):
    q, k, v = torch.randn(3, *shape, device="cuda", dtype=torch.half)
    is_right = attention_check(q, k, v, causal)
    flops = (2 if causal else 4) * q.numel() * shape[2]  # a causal mask hides half of the work

    def ours():
        return ops.attention(q, k, v, causal, variant)

    def peer():
        return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=causal)

    peers = [(name, "FlashAttention-2", SDPBackend.FLASH_ATTENTION)]
    if not variant:
        peers.append((name + "-cudnn", "cuDNN", SDPBackend.CUDNN_ATTENTION))
    for row_name, peer_name, backend in peers:
        row = {"variant": variant or "default", "name": row_name, "size": "x".join(map(str, shape)),
               "unit": "GFLOP/s", "peer_name": peer_name}
        with sdpa_kernel(backend):
            try:
                peer()
            except RuntimeError as error:
                notes.append(f"{row_name} was left out: {error}")
                continue
            result = hold(row, flops, ours, peer, is_right)
        yield result


def measure(report):
    if torch is None:
        raise ImportError("PyTorch 2.3 or newer is not installed")
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "samples/pytorch"))
    import primer_ops as ops

    torch.manual_seed(1)
    report["device"] = {"name": torch.cuda.get_device_name(),
                        "compute_capability": "%d.%d" % torch.cuda.get_device_capability()}
    report["pytorch"] = torch.__version__
    results, notes = report.setdefault("results", []), report.setdefault("notes", [])
    for name, columns in (("softmax", 4096), ("softmax-vocabulary", 50257), ("softmax-short", 1024),
                          ("softmax-long", 131072)):
        results.append(softmax_row(ops, name, columns))
    shape = (4, 16, 4096, 128)
    results += attention_rows(ops, notes, "attention", shape)
    results += attention_rows(ops, notes, "attention-causal", shape, causal=True)
    results += attention_rows(ops, notes, "attention-portable", shape, variant="staged")
    results += attention_rows(ops, notes, "attention-narrow", (4, 32, 4096, 64))
    results += attention_rows(ops, notes, "attention-awkward", (16, 16, 1031, 128))
    report["passed"] = all(result["passed"] for result in results)


def print_table(report):
    print("| name | size | unit | ours | peer | ratio | peer is |\n" + "| --- " * 7 + "|")
    for row in report["results"]:
        figures = "{ours:.1f} | {peer:.1f} | {ratio:.3f}" if row["passed"] else "WRONG | | "
        print(("| {name} | {size} | {unit} | " + figures + " | {peer_name} |").format(**row))
    for note in report["notes"]:
        print(note)


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Example: against_pytorch.py --json")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    wants_json = parser.parse_args().json
    report = {"schema": 1, "program": "against_pytorch", "backend": "cuda", "passed": False}
    try:
        measure(report)
    except (ImportError, OSError, RuntimeError) as error:
        report["error"] = str(error)
        print(f"against_pytorch: {error}", file=sys.stderr)
    if wants_json:
        print(json.dumps(report, indent=2))
    else:
        if "results" in report:
            print_table(report)
        print("Result =", "PASS" if report["passed"] else "FAIL")
    return 0 if report["passed"] else 1


if __name__ == "__main__":
    sys.exit(main())
