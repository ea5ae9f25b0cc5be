"""Checks the importer's table of ops against TensorFlow's registry."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "Conformance"))

import op_examples
import registry
from op_examples import Example, default_text, is_dtype, is_refused

OPS = sorted(op_examples.DEFINITIONS)
EXAMPLES = [example for op in OPS for example in op_examples.examples(op)]
# Each of their values gives the same results.
HINTS = """use_locking validate_indices executor_type parallel_iterations output_shapes grad_a
    grad_b grad_x grad_y debug_name message summarize use_cudnn_on_gpu
    stack_name swap_memory tensor_array_name""".split()
HINTS += "init sorted sparse_gradient".split()
# The same names are hints for other ops.
NO_HINTS = {("Print", "message"), ("SparseToDense", "validate_indices")}
# The examples cannot show these; cases/functions and cases/attributes do.
SHOWN_ELSEWHERE = """config config_proto incompatible_shape_error Truncate""".split()
SHOWN_ELSEWHERE += ["use_node_name_sharing"]


def run(text, steps):
    with tempfile.NamedTemporaryFile("w", suffix=".pbtxt") as file:
        file.write(text)
        file.flush()
        command = ["dfops-opt", file.name, *(f"--step={step}" for step in steps)]
        return subprocess.run(command, capture_output=True, text=True)


def load(examples):
    return run(op_examples.graph_text(examples), [example.step for example in examples])


def with_attrs(example, attrs):
    inputs = example.inputs + example.after
    example.node(example.name, example.op, inputs, **(example.attrs | attrs))
    return example


class Registry(unittest.TestCase):
    def imported(self, examples):
        done = load(examples)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def refusal(self, example):
        done = load([example])
        self.assertEqual(done.returncode, 2, example.name)
        self.assertRegex(done.stderr, f'"{example.name}(:0)?": error: {example.op} ')
        return done.stderr.split("error:")[1]

    def test_the_manual_lists_the_supported_ops(self):
        others = sorted(registry.all_definitions().keys() - registry.documented_ops())
        nodes = "".join(f'node {{ name: "{op}" op: "{op}" }}' for op in others)
        reported = re.findall(r"the op (\S+) is not supported", run(nodes, []).stderr)
        self.assertEqual(sorted(reported), others)

    def test_every_dtype_and_attribute_is_imported(self):
        self.imported([example for example in EXAMPLES if not is_refused(example)])

    def test_or_is_refused_by_name(self):
        for example in filter(is_refused, EXAMPLES):
            cause = example.value if example.value.startswith("DT_") else f"'{example.attr}'"
            self.assertIn(cause, self.refusal(example))

    def test_defaults(self):
        def spelled_out(op):
            plain = Example(op)
            absent = [attr for attr in plain.all_attrs() if attr["name"] not in plain.attrs]
            return with_attrs(plain, {attr["name"]: default_text(attr) for attr in absent})

        def left_out(op):
            plain = Example(op)
            for attr in plain.all_attrs():
                if is_dtype(attr) and "type" in attr.get("default_value", {}):
                    del plain.attrs[attr["name"]]
            return with_attrs(plain, {})

        self.assertEqual(
            self.imported([spelled_out(op) for op in OPS]),
            self.imported([left_out(op) for op in OPS]),
        )

    def test_each_attribute_changes_the_program(self):
        changed = [
            example
            for example in EXAMPLES
            if example.attr not in ("", *example.dtypes, *SHOWN_ELSEWHERE)
            and not is_refused(example)
        ]
        self.assertTrue(changed)

        def unchanged(example):
            (attr,) = (a for a in example.all_attrs() if a["name"] == example.attr)
            usual = Example(example.op).attrs.get(example.attr) or default_text(attr)
            return Example(example.op, example.attr, usual)

        def import_steps(examples):
            return re.findall(r"(?ms)^  func\.func @.*?^  }", self.imported(examples))

        steps = import_steps(changed), import_steps(list(map(unchanged, changed)))
        same = [x.name for x, step, plain in zip(changed, *steps, strict=True) if step == plain]
        hints = [x.name for x in changed if x.attr in HINTS and (x.op, x.attr) not in NO_HINTS]
        hints += ["ComputeAccidentalHits-seed", "ComputeAccidentalHits-seed2"]
        # Its example ends where the axes do.
        self.assertEqual(set(same) - {"StridedSliceGrad-end_mask"}, set(hints))

    def test_a_dtype_that_disagrees_or_is_not_allowed(self):
        for op in OPS:
            for attr in filter(is_dtype, Example(op).all_attrs()):
                dtype = "type: DT_COMPLEX128"
                value = dtype if attr["type"] == "type" else f"list {{ {dtype} }}"
                example = with_attrs(Example(op), {attr["name"]: value})
                self.assertIn(f"'{attr['name']}'", self.refusal(example))


unittest.main()
