"""Checks that a trace's slices nest and end, and prints its tracks and events."""

import json
import sys
from collections import defaultdict

open_slices, times, lines = defaultdict(int), defaultdict(float), set()
with open(sys.argv[1], encoding="utf-8") as file:
    events = json.load(file)
for event in events:
    track = event["pid"], event["tid"]
    assert event["ts"] >= times[track]
    times[track] = event["ts"]
    open_slices[track] += {"B": 1, "E": -1}.get(event["ph"], 0)
    assert open_slices[track] >= 0
    if event["ph"] != "E":
        lines.add(" ".join(map(str, [event["ph"], event["name"], *event["args"].values()])))
assert not any(open_slices.values())
print("\n".join(sorted(lines)))
