"""Each op with each dtype and attribute that both TensorFlow's CPU kernels and DfOps have."""

import tensorflow as tf
from google.protobuf import text_format

import list_examples
import op_examples
import tf_runner
from registry import WITHOUT_EXAMPLES, documented_groups
from scenarios.dsl import family


# TensorFlow reads past the end of this axis, is 5% off here, and aborts on these conditions.
BROKEN = {("ArgMax", "Tidx", "DT_INT16"), ("LogSoftmax", "T", "DT_BFLOAT16")} | {
    (op, "Tcond", f"DT_{dtype}")
    for op in ("If", "StatelessIf")
    for dtype in "HALF BFLOAT16 UINT16 UINT32 UINT64".split()
}

# scenarios/layers.py has these too, with fewer dtypes.
LONG = {"Convolutions", "Pooling", "Normalisation", "Images", "Matrices", "Complex numbers"}
BROKEN.add(("SplitV", "Tlen", "DT_INT8"))  # It aborts.


def runs_in_tensorflow(example):
    if (example.op, example.attr, example.value) in BROKEN:
        return False
    # It reads the threshold as the values' dtype, whatever it is.
    if example.op == "SparseAdd" and example.attr:
        return False
    # They only move bytes, so a dtype of each size will do.
    if example.op in list_examples.OPS and example.value in list_examples.SIMILAR_DTYPES:
        return False
    graph = tf_runner.parse_graph(op_examples.graph_text([example]).encode(), ".pbtxt")
    try:
        (result,) = tf_runner.execute(graph, [example.step], {}, threads=1)
    except (ValueError, tf.errors.OpError):
        return False
    return "values" in result


def build(c, ops):
    chosen = []
    for op in ops:
        usable = [
            example
            for example in op_examples.examples(op)
            if not op_examples.is_refused(example) and runs_in_tensorflow(example)
        ]
        chosen += usable
        if usable:
            c.step([example.step for example in usable])
    c.edit = lambda graph_def: text_format.Merge(op_examples.graph_text(chosen), graph_def)


# These need values or seeds of their own: see scenarios/optimizers.py and scenarios/philox.py.
APART = ("Optimisers", "Sparse optimisers", "Random", "Sampling")
# scenarios/coordinates.py has these too, with fewer dtypes.
LONG.add("Coordinates")
# So have scenarios/text.py, ragged.py and images.py.
LONG |= {"Text", "Sparse maths", "Ragged tensors", "Colours and boxes"}
# scenarios/arrays.py has these too, with fewer dtypes.
ARRAYS = {
    "Rearranging",
    "Sequences",
    "Searching",
    "Segments",
    "Diagonals",
    "Sparse tensors",
    "Bits",
}

for group, ops in documented_groups().items():
    if group in (*APART, *WITHOUT_EXAMPLES):
        continue
    name, about = group.lower().replace(" ", "_"), f"{group}: every dtype and attribute."
    family("long" if group in LONG | ARRAYS else "ops")(name=name, about=about, form="binary")(
        lambda c, ops=ops: build(c, ops)
    )
