"""Times the generated products and convolutions beside oneDNN's."""

import math
import sys
import timeit

import numpy as np
from measure import Setup, compile_peer, execute, print_table, spell

# Rows, depth and columns; or the batch, the side and the channels in and out of a 3 by 3 filter.
SHAPES = [(1, 1024, 1024), (128, 1024, 1024), (1024, 1024, 1024), (2048, 2048, 2048)]
SHAPES_OF_CONVOLUTIONS = [(8, 32, 32, 64), (8, 14, 256, 256)]

PROGRAM = """
func.func @main(%a: {0}, %b: {1}) -> {2} {{
  %zero = arith.constant 0.0 : f32
  %zeros = tensor.splat %zero : {2}
  %c = linalg.{3} ins(%a, %b : {0}, {1}) outs(%zeros : {2}) -> {2}
  return %c : {2}
}}
"""


def report(setup: Setup) -> None:
    sys.path.insert(0, str(setup.tools.parent / "python"))
    import dfops

    peer, rows = compile_peer("products", setup, "-ldnnl"), []
    for sizes in [*SHAPES, *SHAPES_OF_CONVOLUTIONS]:
        shapes: list[tuple[int, ...]]
        if len(sizes) == 3:
            op, shapes = "matmul", [sizes[:2], sizes[1:], sizes[::2]]
        else:
            op, (n, side, given, made) = "conv_2d_nhwc_hwcf", sizes
            shapes = [(n, side + 2, side + 2, given), (3, 3, given, made), (n, side, side, made)]
        types = [f"tensor<{'x'.join(map(str, shape))}xf32>" for shape in shapes]
        instance = dfops.Session().load(dfops.compile(PROGRAM.format(*types, op)))
        a, b = (np.ones(shape, np.float32) for shape in shapes[:2])
        names = {"instance": instance, "a": a, "b": b}
        timer = timeit.Timer("instance.run('main', a, b)", globals=names)
        count = max(5, int(setup.seconds / min(timer.repeat(2, 1))))
        ours = min(timer.repeat(count, 1))
        first, theirs = map(float, execute(peer, str(count), *map(str, sizes)).output.split())
        if first != np.asarray(instance.run("main", a, b)[0]).flat[0]:
            raise SystemExit("the results differ")
        giga = 2 * math.prod(shapes[2]) * math.prod(shapes[1][:-1]) / 1e9
        title = f"{op.split('_')[0]} {', '.join(map(str, sizes))}"
        rows.append([title, spell(giga / ours), spell(giga / theirs), f"{ours / theirs:.2f}"])
    print_table(["GFLOPS", "DfOps", "oneDNN", "Time, DfOps / oneDNN"], rows)
