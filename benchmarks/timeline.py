"""Draws a part of a trace, for the docs."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.patches import Patch

COLOURS = {"task": "#d5e3f3", "waits": "#f0a94f", "kernel": "#2a6fb5", "held": "#4b9e5f"}
LABELS = {"task": "runs", "waits": "waits", "kernel": "kernel", "held": "mutex held"}
MICROSECONDS_SHOWN = 300


def draw(trace: Path, path: Path) -> None:
    events = json.loads(trace.read_text())
    names = {e["tid"]: e["args"]["name"] for e in events if e.get("name") == "thread_name"}
    start = events[len(events) // 2]["ts"]
    figure = Figure(figsize=(7, 2.6), layout="constrained")
    axes = figure.subplots()
    begun: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for event in events:
        stack = begun[event["tid"]]
        if event["ph"] == "B":
            stack.append(event)
        elif event["ph"] == "E":
            first = stack.pop()
            if event["ts"] < start or first["ts"] > start + MICROSECONDS_SHOWN:
                continue
            colour = COLOURS.get(first["name"].split()[0], COLOURS["task"])
            extent = {"left": first["ts"] - start, "width": event["ts"] - first["ts"]}
            axes.barh(names[event["tid"]], **extent, color=colour, zorder=len(stack))
    axes.set(xlim=(0, MICROSECONDS_SHOWN), xlabel="Microseconds")
    handles = [Patch(color=COLOURS[kind], label=label) for kind, label in LABELS.items()]
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles), frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "dfops"}):
        figure.savefig(
            path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None
        )
