"""Compares tiled, vectorised and shared kernels with NumPy, on sizes around every edge.

The inputs are small integers, so every order of summation gives exactly the same result.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
rng = np.random.default_rng(0)
NAMES = {np.float32: "f32", np.float64: "f64", np.int32: "i32"}
functions, flags, expected = [], [], []


def add_case(spec, shapes, dtype, is_static, combiner="add"):
    """A contraction or reduction in einsum's notation, on top of a random start."""
    sources, target = spec.split("->")
    subscripts = [*sources.split(","), target]
    loops = list(dict.fromkeys(target + sources.replace(",", "")))
    sizes = dict(zip(sorted(loops), shapes))
    arrays = [rng.integers(-3, 4, [sizes[c] for c in s]).astype(dtype) for s in subscripts]
    if combiner == "add":
        expected.append(np.einsum(spec, *arrays[:-1], optimize=True) + arrays[-1])
    else:
        arrays[0].flat[-1] = 9
        expected.append(np.maximum(arrays[0].max(), arrays[-1]))

    element, kind = NAMES[dtype], "i" if dtype == np.int32 else "f"
    types = [
        f"tensor<{''.join(f'{n if is_static else chr(63)}x' for n in a.shape)}{element}>"
        for a in arrays
    ]
    maps = [f"affine_map<({', '.join(loops)}) -> ({', '.join(s)})>" for s in subscripts]
    iterators = ['"parallel"' if c in target else '"reduction"' for c in loops]
    last = len(arrays) - 1
    term, product = (
        ("%p", f"%p = arith.mul{kind} %e0, %e1 : {element}") if last == 2 else ("%e0", "")
    )
    op = {"addf": "addf", "addi": "addi", "maxf": "maximumf", "maxi": "maxsi"}[combiner + kind]
    regroup = "fastmath<reassoc>" if op == "addf" and last == 1 else ""
    name = f"case{len(functions)}"
    functions.append(f"""
func.func @{name}({", ".join(f"%a{i}: {t}" for i, t in enumerate(types))}) -> {types[-1]} {{
  %r = linalg.generic {{indexing_maps = [{", ".join(maps)}],
                       iterator_types = [{", ".join(iterators)}]}}
      ins({", ".join(f"%a{i}" for i in range(last))} : {", ".join(types[:-1])})
      outs(%a{last} : {types[-1]}) {{
  ^bb0({", ".join(f"%e{i}: {element}" for i in range(last + 1))}):
    {product}
    %s = arith.{op} %e{last}, {term} {regroup} : {element}
    linalg.yield %s : {element}
  }} -> {types[-1]}
  return %r : {types[-1]}
}}""")
    flags.append(f"--step={name}")
    for i, array in enumerate(arrays):
        np.save(folder / f"{name}_{i}.npy", array)
        flags.append(f"--input=@{folder}/{name}_{i}.npy")


for is_static in (True, False):
    for shape in [(1, 1, 1), (0, 5, 5), (5, 5, 0), (7, 17, 257), (6, 16, 256), (197, 33, 300)]:
        add_case("ik,kj->ij", shape, np.float32, is_static)
    add_case("ki,jk->ij", (200, 9, 600), np.float64, is_static)
    add_case("ik,kj->ji", (13, 210, 400), np.float32, is_static)
    add_case("bik,bkj->bij", (3, 50, 40, 190), np.float32, is_static)
    add_case("ik,kj->ij", (60, 50, 70), np.int32, is_static)
    add_case("ik,k->i", (700, 300), np.float32, is_static)
    add_case("i,i->", (200_003,), np.float32, is_static)
    for spec in ("ij->", "ij->i", "ij->j", "ij->ji"):
        add_case(spec, (513, 301), np.float32, is_static)
    add_case("i->", (300_001,), np.int32, is_static)
    add_case("i->", (300_001,), np.float64, is_static, "max")

(folder / "kernels.mlir").write_text("\n".join(functions))
for device in ("cpu:0", "gpu:0"):
    command = ["dfops-run-leak-checked", folder / "kernels.mlir", "--json", *flags]
    command += ["--gpu=emulated", f"--default-device={device}"]
    lines = subprocess.check_output(command, text=True).splitlines()
    for function, line, want in zip(functions, lines, expected, strict=True):
        (got,) = json.loads(line)["values"]
        np.testing.assert_array_equal(np.reshape(got["data"], got["shape"]), want, function)
