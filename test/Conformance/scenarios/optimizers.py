"""The Apply and SparseApply ops."""

import numpy as np
import tensorflow as tf

from registry import all_definitions, documented_groups
from scenarios.dsl import Var, f32, f64, family, i32, i64, raw

case = family("optimizers")
DEFINITIONS, GROUPS = all_definitions(), documented_groups()
SCALARS = {
    "lr": 0.25,
    "alpha": 0.5,
    "rho": 0.75,
    "epsilon": 0.125,
    "momentum": 0.5,
    "beta": 0.625,
    "beta1": 0.875,
    "beta2": 0.9375,
    "beta1_power": 0.75,
    "beta2_power": 0.8125,
    "l1": 0.375,
    "l2": 0.1875,
    "l2_shrinkage": 0.0625,
    "lr_power": -0.5,
    "logbase": 0.6875,
    "sign_decay": 0.3125,
    "global_step": 3,
}
# A row repeats at once, and after another.
INDICES = [2, 0, 0, 2, 3]


def wave(shape, phase=0):
    return np.round(np.sin(1 + phase + 2 * np.arange(np.prod(shape))), 2).reshape(shape)


class Optimizer:
    """A node with variables of its own. `given` replaces inputs and sets attributes."""

    def __init__(self, op, dtype=f32, shape=(4, 2), declared=None, **given):
        graph, inputs, self.fills, self.reads = tf.compat.v1.get_default_graph(), {}, [], []
        declared = shape if declared is None else declared
        rows = (len(INDICES), *shape[1:]) if "Sparse" in op else shape
        for position, arg in enumerate(DEFINITIONS[op]["input_arg"]):
            name = arg["name"]
            if name in SCALARS:
                inputs[name] = tf.constant(SCALARS[name], i64 if name == "global_step" else dtype)
            elif name in ("grad", "delta"):
                inputs[name] = tf.constant(wave(rows, 5), dtype)
            elif name == "indices":
                inputs[name] = tf.constant(INDICES)
            else:
                is_signed = name in ("var", "m", "mg", "mom", "linear", "gradient_accumulator")
                start = tf.constant(wave(shape, position) + (0 if is_signed else 2.5), dtype)
                if arg.get("is_ref"):
                    inputs[name] = raw.VariableV2(shape=declared, dtype=dtype)
                    self.fills.append(raw.Assign(ref=inputs[name], value=start).op)
                    self.reads.append(tf.identity(inputs[name]))
                else:
                    variable = Var(graph.unique_name(name), dtype, declared)
                    inputs[name] = variable.handle
                    self.fills.append(variable.assign(start))
                    self.reads.append(variable.read())
        node = getattr(raw, op)(**(inputs | given))
        self.apply = getattr(node, "op", node)


def train(c, optimizers):
    apply = [optimizer.apply for optimizer in optimizers]
    c.each([o.fills for o in optimizers], apply, apply, [o.reads for o in optimizers])


@case()
def dense(c):
    """Two steps of each optimiser."""
    train(c, [Optimizer(op) for op in GROUPS["Optimisers"] if op.startswith("Resource")])


@case()
def sparse(c):
    """Two steps of sparse optimisers, in which a repeated row is updated again."""
    names = "Adadelta AdagradDA FtrlV2 KerasMomentum".split()
    train(c, [Optimizer(f"ResourceSparseApply{name}") for name in names])


@case()
def options(c):
    """The attributes and the values that choose another formula."""
    nesterov = [f"ResourceApply{name}" for name in ("Momentum", "KerasMomentum", "Adam")]
    train(
        c,
        [
            *(Optimizer(op, use_nesterov=True) for op in nesterov),
            Optimizer("ResourceApplyAdagradV2", update_slots=False),
            Optimizer("ResourceApplyFtrlV2", multiply_linear_by_lr=True, lr_power=-0.25),
            Optimizer("ResourceApplyAdagradDA", l1=0.0),
            Optimizer("ResourceApplyProximalGradientDescent", l1=-1.0),
        ],
    )


@case()
def forms(c):
    """Refs, scalars, other floats, and shapes that are known only at run time."""
    unknown = tf.TensorShape(None)
    train(
        c,
        [
            Optimizer("ApplyAdam", f64, shape=()),
            Optimizer("SparseApplyMomentum", shape=(4,), indices=tf.constant(INDICES, i64)),
            Optimizer("ResourceApplyMomentum", tf.float16, declared=(None, 2)),
            Optimizer("ResourceApplyAdagrad", declared=unknown),
            Optimizer(
                "ResourceSparseApplyAdagrad",
                shape=(4, 1, 2),
                declared=unknown,
                grad=c.feed("grad", wave((5, 1, 2))),
                indices=c.feed("indices", INDICES, i32),
            ),
        ],
    )


@case()
def errors(c):
    """A step that fails changes neither the variable nor a slot."""
    wrong = c.feed("wrong", np.ones((2, 4)))
    failing = [
        Optimizer("ResourceApplyMomentum", grad=wrong),
        Optimizer("ResourceApplyMomentum", momentum=wrong),
        Optimizer("ResourceApplyProximalAdagrad", l2=-1.0),
        Optimizer("ResourceSparseApplyAdagrad", indices=[0, 1, 2, 3, 4]),
        Optimizer("ApplyAdagrad", grad=wrong),
    ]
    c.each(failing[-1].apply, [o.fills for o in failing])
    c.each(*(o.apply for o in failing), [o.reads for o in failing])
