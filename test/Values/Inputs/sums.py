"""Sums of a million terms along each axis, against exact ones."""

import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

TERMS = 1 << 20
# Nothing is wider than f64, whose short runs of terms are added plainly.
MOST_ULPS = {"f16": 1, "f32": 1, "f64": 32}
WAYS = {"CPU": [], "emulator": ["--gpu=emulated", "--default-device=gpu:0"]}
TYPES = {"f16": np.float16, "f32": np.float32, "f64": np.float64}
# The shape, and the axes that are summed.
LAYOUTS = [((TERMS,), (0,)), ((3, TERMS), (1,)), ((TERMS, 3), (0,)), ((1024, 2, 1024), (0, 2))]
chance = np.random.default_rng(int(os.environ["DFOPS_SEED"]))


def write_function(name, type, shape, axes, is_static):
    kept = [size for axis, size in enumerate(shape) if axis not in axes]
    sizes = [size if is_static or axis not in axes else "?" for axis, size in enumerate(shape)]
    terms, sums = (f"tensor<{'x'.join(map(str, [*part, type]))}>" for part in (sizes, kept))
    return f"""
func.func @{name}(%terms: {terms}) -> {sums} {{
  %zeros = arith.constant dense<0.0> : {sums}
  %sums = linalg.reduce ins(%terms : {terms}) outs(%zeros : {sums}) dimensions = {list(axes)}
    (%term: {type}, %total: {type}) {{
      %sum = arith.addf %total, %term fastmath<reassoc> : {type}
      linalg.yield %sum : {type}
    }}
  return %sums : {sums}
}}"""


def sum_exactly(terms, axes):
    rows = np.moveaxis(terms, axes, range(-len(axes), 0)).reshape(-1, TERMS)
    return np.array([math.fsum(row.tolist()) for row in rows])


def check(type, folder):
    text, flags, wanted = "", [], {}
    for number, (shape, axes) in enumerate(LAYOUTS):
        # Equal terms round the same way each time, which is the worst case.
        inputs = {"equal": np.full(shape, 0.01), "random": chance.uniform(0, 0.1, shape)}
        for is_static, (kind, terms) in enumerate(inputs.items()):
            name, terms = f"{kind}{number}", terms.astype(TYPES[type])
            np.save(folder / name, terms)
            text += write_function(name, type, shape, axes, is_static)
            flags += [f"--step={name}", f"--input=@{folder / name}.npy"]
            wanted[name] = sum_exactly(terms, axes)
    (folder / "sums.mlir").write_text(text)
    holds = True
    for way, more in WAYS.items():
        lines = subprocess.check_output(
            ["dfops-run", folder / "sums.mlir", "--json", *flags, *more]
        )
        for (name, exact), line in zip(wanted.items(), lines.splitlines(), strict=True):
            got = np.array(json.loads(line)["values"][0]["data"], TYPES[type])
            ulps = np.max(np.abs(got - exact) / np.spacing(exact.astype(got.dtype)))
            print(f"{name} in {type} on the {way}: {ulps:.2f} ulps")
            holds &= bool(ulps <= MOST_ULPS[type])
    return holds


with tempfile.TemporaryDirectory() as folder:
    sys.exit(not all([check(type, Path(folder)) for type in TYPES]))
