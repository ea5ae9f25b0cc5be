"""layers.py ROOT: holds each #include to the table of folders in docs/architecture.md."""

import graphlib
import os
import re
import sys
from collections import defaultdict
from pathlib import Path

PUBLIC = Path("include/DfOps")
os.chdir(sys.argv[1])
rooms, may_use = {}, {}
table = re.findall(
    r"^\| `lib/(\w+)/` \|.*\|(.*)\|(.*)\|$", Path("docs/architecture.md").read_text(), re.M
)
for folder, listed, used in table:
    rooms[folder] = re.findall(r"`([\w.]+)`", listed)
    below = [name for name in re.findall(r"\w+", used) if name in may_use]
    may_use[folder] = {folder}.union(*(may_use[name] for name in below))


def in_library(path):
    return Path("lib", path.relative_to(PUBLIC)) if path.is_relative_to(PUBLIC) else path


def locate(path):
    """The folder, and the place in its order. Its loose public headers come first."""
    _, folder, room, *rest = in_library(path).parts
    if not rooms[folder] or (path.is_relative_to(PUBLIC) and not rest):
        return folder, -1
    return folder, rooms[folder].index(room) if room in rooms[folder] else None


def find_included(path):
    for name in re.findall(r'^#include "(.*\.h)"', path.read_text(), re.M):
        for base in path.parent, Path("include"), Path(*in_library(path).parts[:2]):
            if (base / name).exists():
                yield Path(os.path.normpath(base / name))
                break


def get_unit(path):
    """A header and its source file are one."""
    return str(in_library(path).with_suffix(""))


paths = [path for top in (Path("lib"), PUBLIC) for path in top.glob("*/**/*")]
paths = [path for path in paths if path.suffix in (".h", ".cpp")]
faults, uses = [], defaultdict(set)
for path in paths:
    folder, place = locate(path)
    if place is None:
        faults.append(f"{path} is in no room that the table lists")
        continue
    for included in filter(paths.__contains__, find_included(path)):
        its_folder, its_place = locate(included)
        if its_folder not in may_use[folder]:
            faults.append(f"{path} includes {included}, but {folder} may not use {its_folder}")
        elif its_folder == folder and (its_place or 0) > max(place, 0):
            faults.append(f"{path} includes {included}, of a later room")
        elif get_unit(included) != get_unit(path):
            uses[get_unit(path)].add(get_unit(included))
try:
    graphlib.TopologicalSorter(uses).prepare()
except graphlib.CycleError as cycle:
    faults.append(f"these include each other: {', '.join(sorted(set(cycle.args[1])))}")
print(*faults, f"{len(paths)} files, {len(faults)} faults", sep="\n")
sys.exit(bool(faults) or not paths)
