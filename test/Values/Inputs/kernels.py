"""Each kernel works on small integers, so that its result is exact in any order."""

import subprocess
import sys
from pathlib import Path

import numpy as np

CC, ROOT, BUILD, CUDA = sys.argv[1:]

# Subscripts, the sizes of the loops, and options. `?` hides the size of a loop from the compiler.
CASES = [
    ("i,k k,j i,j", "i=37 j=70 k=300", ""),
    ("i,k k,j i,j", "i=130 j=200 k=90", "in_order"),
    ("i,k j,k i,j", "i=19 j=75 k=277", ""),
    ("k,i j,k i,j", "i=?50 j=?21 k=?35", "f64"),
    ("k,i k,j i,j", "i=200 j=10 k=700", ""),
    ("i,k k,j i,j", "i=1 j=650 k=260", ""),
    ("i,k k,j i,j", "i=3 j=100 k=70", "in_order"),
    ("i,k k,j i,j", "i=?1 j=135 k=40", ""),
    ("i,k k,j i,j", "i=?2 j=?9 k=?0", ""),
    ("i,k j,k i,j", "i=1 j=90 k=300", ""),
    ("b,k k,b,j b,j", "b=3 j=40 k=200", ""),
    ("b,i,k b,j,k b,i,j", "b=3 i=9 j=33 k=31", ""),
    ("i,k k,j,b b,i,j", "b=2 i=20 j=20 k=30", ""),
    ("n,y+r,x+s,c r,s,c,f n,y,x,f", "n=2 y=5 x=11 r=3 s=3 c=3 f=20", ""),
    ("n,2*y+r,2*x+s,c r,s,c,f n,y,x,f", "n=?2 y=3 x=7 r=3 s=3 c=50 f=70", ""),
    ("n,y+r,x+s,c r,s,f,c n,y,x,f", "n=1 y=4 x=9 r=2 s=3 c=19 f=17", "in_order"),
    ("n,y+r,x+s,c n,y,x,f r,s,c,f", "n=2 y=6 x=7 r=2 s=2 c=9 f=12", ""),
    ("n,x+s,g,c s,c,g,f n,x,g,f", "n=2 x=30 s=3 g=2 c=7 f=8", ""),
    ("i,k i,k i", "i=13 k=77", "i32"),
    ("i,k i,k i", "i=3 k=1500", "f64"),
    ("k,j k,j j", "j=5 k=?100", "i64"),
    ("i,k i,k ", "i=?70 k=333", ""),
    ("i,k k ", "i=40 k=7", "i16"),
    ("i,j j i,j", "i=37 j=31", ""),
    ("i,j j,i i,j", "i=?9 j=?7", "i8"),
    ("i i i", "i=1027", "f16"),
    ("i i i", "i=?140001", "f64"),
]


def write(number, subscripts, loops, options):
    """A function that returns a weighted sum of `c + a * b`, and that sum."""
    sizes = {name: size for name, size in (word.split("=") for word in loops.split())}
    counts = {name: int(size.lstrip("?")) for name, size in sizes.items()}
    operands = [text.split(",") if text else [] for text in subscripts.split(" ")]
    kind = next((word for word in options.split() if word[1:].isdigit()), "f32")
    is_float, last = kind[0] == "f", {name: count - 1 for name, count in counts.items()}
    grid = dict(zip(counts, np.indices(list(counts.values()), sparse=True), strict=True))
    lines, types, arrays = [], [], []
    for which, axes in enumerate(operands):
        shape = [eval(axis, {}, last) + 1 for axis in axes]
        known = ["?" in sizes.get(axis, "") for axis in axes]
        loose = "".join("?x" if hide else f"{n}x" for n, hide in zip(shape, known, strict=True))
        flat = np.arange(np.prod(shape, dtype=int))
        arrays.append(((flat * (which + 3) + flat // 11) % 7 - 3).reshape(shape))
        hidden = ", ".join(f"%{axis}" for axis, hide in zip(axes, known, strict=True) if hide)
        types.append(f"tensor<{loose}{kind}>")
        position = " + ".join(
            f"d{axis} * {int(np.prod(shape[axis + 1 :]))}" for axis in range(len(axes))
        )
        dims = ", ".join(f"d{axis}" for axis in range(len(axes)))
        at = ", ".join(f"%d{axis}" for axis in range(len(axes)))
        flat_map = f"affine_map<({dims}) -> ({position or 0})>"
        lines.append(f"""
  %t{which} = tensor.generate {hidden} {{
  ^bb0({at.replace(",", ": index,")}{": index" * bool(axes)}):
    %flat = affine.apply {flat_map}({at})
    %mixed = affine.apply affine_map<(p) -> ((p * {which + 3} + p floordiv 11) mod 7 - 3)>(%flat)
    %wide = arith.index_cast %mixed : index to {"i32" if is_float else kind}
    {f"%value = arith.sitofp %wide : i32 to {kind}" * is_float}
    tensor.yield {"%value" if is_float else "%wide"} : {kind}
  }} : {types[-1]}""")
    a, b = (tuple(eval(axis, {}, grid) for axis in axes) for axes in operands[:2])
    terms = np.broadcast_to(arrays[0][a] * arrays[1][b], list(counts.values()))
    summed = tuple(i for i, name in enumerate(counts) if name not in operands[2])
    kept = [name for name in counts if name in operands[2]]
    result = arrays[2] + terms.sum(summed).transpose([kept.index(name) for name in operands[2]])
    expected = int((result.ravel() * (np.arange(result.size) % 1009 + 1)).sum())

    maps = ", ".join(f"affine_map<({', '.join(counts)}) -> ({', '.join(x)})>" for x in operands)
    kinds = ", ".join('"parallel"' if name in kept else '"reduction"' for name in counts)
    suffix = "f" if is_float else "i"
    flags = "fastmath<reassoc>" * (is_float and "in_order" not in options)
    hide = "".join(
        f"\n  %{name}_known = arith.constant {count} : index"
        f"\n  %{name} = call @hide(%{name}_known) : (index) -> index"
        for name, count in counts.items()
    )
    widen = f"arith.fptosi %x : {kind} to i64" if is_float else f"arith.extsi %x : {kind} to i64"
    text = f"""
func.func @case{number:02}() -> i64 {{{hide}{"".join(lines)}
  %result = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
      ins(%t0, %t1 : {types[0]}, {types[1]}) outs(%t2 : {types[2]}) {{
  ^bb0(%left: {kind}, %right: {kind}, %old: {kind}):
    %product = arith.mul{suffix} %left, %right : {kind}
    %new = arith.add{suffix} %old, %product {flags} : {kind}
    linalg.yield %new : {kind}
  }} -> {types[2]}
  %length = arith.constant dense<{result.size}> : tensor<1xindex>
  %row = tensor.reshape %result(%length)
      : ({types[2]}, tensor<1xindex>) -> tensor<{result.size}x{kind}>
  %zero = arith.constant 0 : i64
  %sum = affine.for %place = 0 to {result.size} iter_args(%partial = %zero) -> i64 {{
    %x_ = tensor.extract %row[%place] : tensor<{result.size}x{kind}>
    %whole = {"arith.addi %x_, %zero : i64" if kind == "i64" else widen.replace("%x", "%x_")}
    %step = affine.apply affine_map<(p) -> (p mod 1009 + 1)>(%place)
    %weight = arith.index_cast %step : index to i64
    %term = arith.muli %whole, %weight : i64
    %next = arith.addi %partial, %term : i64
    affine.yield %next : i64
  }}
  return %sum : i64
}}"""
    return text, expected


HIDE = """
func.func private @hide(%size: index) -> index {
  return %size : index
}"""
texts, expected = zip(*(write(number, *case) for number, case in enumerate(CASES)), strict=True)
Path("kernels.mlir").write_text(HIDE + "".join(texts))
names = [f"case{number:02}" for number in range(len(CASES))]


def check(label, values):
    wrong = [case for case, x, y in zip(CASES, values, expected, strict=True) if int(x) != y]
    assert not wrong, (label, wrong)


def run(*flags):
    return subprocess.check_output(["dfops-run-leak-checked", "kernels.mlir", *flags], text=True)


for device in [], ["--default-device=gpu:0", "--gpu=emulated"]:
    lines = run(*device, *(f"--step={name}" for name in names)).splitlines()
    check(device, [line.split()[0] for line in lines])

cpus = ["generic"] + ["haswell"] * ("avx2" in Path("/proc/cpuinfo").read_text())
for cpu in cpus:
    run("--emit-object=program.o", f"--target-cpu={cpu}")
    libraries = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lDfOpsRuntime", "-lm"]
    sources = [f"{ROOT}/benchmarks/gpu/runner.c", "program.o"]
    subprocess.run([CC, f"-I{ROOT}/include", *sources, *libraries, "-o", "runner"], check=True)
    lines = sorted(subprocess.check_output("./runner", text=True).splitlines())
    check(cpu, [line.split()[1] for line in lines])

run("--default-device=gpu:0", "--emit-ptx=kernels.ptx")
ptx = Path("kernels.ptx").read_text()
for wanted in "shfl.sync.bfly", ".shared", "bar.sync", "ld.global.v4.b32", "st.global.v2.b64":
    assert wanted in ptx, wanted
if Path(CUDA, "bin/ptxas").exists():
    subprocess.run([f"{CUDA}/bin/ptxas", "-arch=sm_80", "kernels.ptx"], check=True)
