"""Prints the hosts that have lanes in a trace, and its messages."""

import json
import sys
from pathlib import Path

events = json.loads(Path(sys.argv[1]).read_text())
lanes = {event["args"]["name"] for event in events if event.get("name") == "process_name"}
lanes = {name for name in lanes if name.startswith("/job:")}
sent, received = (
    {event["id"]: event for event in events if event["ph"] == phase} for phase in "sf"
)
assert sent.keys() == received.keys()
assert all(sent[key]["pid"] != received[key]["pid"] for key in sent)
print(f"{len(lanes)} lanes, {len(sent)} messages")
