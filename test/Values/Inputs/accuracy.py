"""Each inexact function on tensors of each float type, against the C library's long double.

Prints the largest error of each type in ulps, and fails if one is past the manual's bound.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import maths
import numpy as np
from scalars import FLOATS, FORMATS, edges, largest, least_normal, width

COUNT = 2000 * int(os.environ["DFOPS_EFFORT"])
WAYS = {"CPU": [], "emulator": ["--gpu=emulated", "--default-device=gpu:0"]}
chance = np.random.default_rng(int(os.environ["DFOPS_SEED"]))


def encode(numbers, type):
    if type == "bf16":
        return (numbers.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return numbers.astype(f"f{width(type) // 8}").view(f"u{width(type) // 8}")


def decode(bits, type):
    if type == "bf16":
        return (bits.astype(np.uint32) << 16).view(np.float32).astype(np.longdouble)
    return bits.view(f"f{width(type) // 8}").astype(np.longdouble)


def sample(type):
    """Special values, any bits at all, and numbers near 0, near 1 and where results overflow."""
    signs = chance.choice([-1, 1], COUNT)
    numbers = [np.array(edges(type) * 8), chance.uniform(-3, 3, COUNT)]
    numbers += [signs * 2 ** chance.uniform(-60, 10, COUNT)]
    numbers += [1 + signs * 2 ** chance.uniform(-FORMATS[type][0], 0, COUNT)]
    bits = np.concatenate([encode(part, type) for part in numbers])
    bits = np.append(bits, chance.integers(0, 1 << width(type), COUNT, bits.dtype))
    # A signalling NaN would differ from a quiet one in `powf`.
    bits[np.isnan(decode(bits, type))] = encode(np.array(np.nan), type)
    return chance.permutation(bits)


def write_function(name, operands, type):
    floats, bits = f"tensor<?x{type}>", f"tensor<?xi{width(type)}>"
    types = f"{floats}, tensor<?xi32>" if name == "fpowi" else floats
    return f"""
func.func @{name}(%a: {bits}, %b: {bits}, %n: tensor<?xi32>) -> {bits} {{
  %x = arith.bitcast %a : {bits} to {floats}
  %y = arith.bitcast %b : {bits} to {floats}
  %z = math.{name} {operands} : {types}
  %result = arith.bitcast %z : {floats} to {bits}
  return %result : {bits}
}}"""


def measure(got, exact, type):
    """Past the largest number, an infinity is exact. A zero must have the right sign."""
    top = np.longdouble(largest(type))
    size = np.clip(np.abs(exact), least_normal(type), top)
    unit = np.ldexp(np.longdouble(1), np.frexp(size)[1] - FORMATS[type][0])
    beyond = np.ldexp(np.longdouble(1), np.frexp(top)[1])
    errors = np.abs(np.clip(got, -beyond, beyond) - np.clip(exact, -beyond, beyond)) / unit
    errors[np.isnan(got) & np.isnan(exact)] = 0
    errors[np.isinf(exact) & (got != exact)] = np.inf
    errors[(exact == 0) & ((got != 0) | (np.signbit(got) != np.signbit(exact)))] = np.inf
    return np.nan_to_num(errors, nan=np.inf, posinf=np.inf)


def check(type, folder):
    a, b = sample(type), sample(type)
    x, y = decode(a, type), decode(b, type)
    n = (chance.choice([-1, 1], len(a)) * 2 ** chance.uniform(-1, 30, len(a))).astype(np.int32)
    exact = {name: ("%x", function(x)) for name, function in maths.UNARY.items()}
    exact |= {name: ("%x, %y", function(x, y)) for name, function in maths.BINARY.items()}
    exact["fpowi"] = "%x, %n", np.power(x, n.astype(np.longdouble))

    program = folder / "maths.mlir"
    program.write_text("".join(write_function(name, on, type) for name, (on, _) in exact.items()))
    command = ["dfops-run", program, "--json", *(f"--step={name}" for name in exact)]
    for name, values in {"a": a, "b": b, "n": n}.items():
        np.save(folder / name, values.view(f"i{values.itemsize}"))
        command.append(f"--input=@{folder / name}.npy")
    holds = True
    for way, flags in WAYS.items():
        worst = 0, ""
        lines = subprocess.check_output(command + flags).splitlines()
        for (name, (_, wanted)), line in zip(exact.items(), lines, strict=True):
            bits = np.array(json.loads(line)["values"][0]["data"], f"i{a.itemsize}").view(a.dtype)
            got = decode(bits, type)
            errors = measure(got, wanted, type)
            i = errors.argmax()
            worst = max(worst, (errors[i], name))
            if errors[i] > maths.bound(type):
                holds = False
                case = f"{name}({x[i]}, {y[i]}, {n[i]})"
                print(f"{case} is {got[i]}, not {wanted[i]}: {errors[i]:.3g} ulps")
        print(f"{type} on the {way}: at most {worst[0]:.2f} ulps, in {worst[1]}")
    return holds


with tempfile.TemporaryDirectory() as folder:
    sys.exit(not all([check(type, Path(folder)) for type in FLOATS]))
