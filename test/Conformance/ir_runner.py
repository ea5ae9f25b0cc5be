#!/usr/bin/env python3
"""The dfops-run command line, by way of the text that dfops-opt prints for the graph.

dfops-opt does not see the fed values, so this covers the code for unknown shapes and ranks.
"""

import argparse
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("graph")
parser.add_argument("--tools", type=Path, default=Path(__file__).parents[2] / "build/bin")
options, flags = parser.parse_known_args()
steps = [flag for flag in flags if flag.startswith("--step=")]
feeds = [flag.rsplit("=", 1)[0] for flag in flags if flag.startswith("--feed=")]
passes = ["--canonicalize", "--cse", "--inline"]
command = [options.tools / "dfops-opt", options.graph, *steps, *feeds, *passes]
imported = subprocess.run(command, stdout=subprocess.PIPE)
if imported.returncode:
    sys.exit(2)
command = [options.tools / "dfops-run", "-", *flags]
sys.exit(subprocess.run(command, input=imported.stdout).returncode)
