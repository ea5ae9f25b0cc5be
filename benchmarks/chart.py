"""Draws the workloads' times, relative to hand-written C++."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

MARKERS = {"DfOps": "o", "TensorFlow": "s", "XLA": "^"}


def draw(results: dict[str, dict[str, float]], path: Path) -> None:
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    for label, marker in MARKERS.items():
        ratios = {name: row[label] / row["C++"] for name, row in results.items() if label in row}
        axes.plot(list(ratios.values()), list(ratios), marker, label=label)
    axes.axvline(1, color="black", linewidth=1, label="C++")
    axes.set(xscale="log", xlabel="Time per iteration, relative to C++ (less is better)")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.invert_yaxis()
    axes.grid(axis="y", alpha=0.3)
    axes.legend(loc="lower right")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "dfops"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
    print(f"\nThe chart is in {path}")
