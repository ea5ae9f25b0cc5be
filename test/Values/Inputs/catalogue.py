"""Every op without regions, with each list of types and each attribute that it takes."""

from dataclasses import dataclass, field

import maths
from ir import Attribute
from operations import (
    CASTS,
    CLASSES,
    EXACT_ON_FLOATS,
    FIXED,
    FLOAT_PREDICATES,
    INTEGER_PREDICATES,
    ON_INTEGERS,
)
from scalars import FLOATS, INTEGERS, ROUNDINGS

UNARY = "absi ctlz cttz ctpop negf absf ceil floor trunc roundeven round sqrt".split()


@dataclass
class Form:
    name: str
    operands: list
    results: list
    attributes: dict = field(default_factory=dict)
    ulps: int = 0

    def build(self, builder, operands):
        return builder.add(self.name, operands, self.results, **self.attributes)


def case(name, names, type="i64"):
    return Attribute(name, f"{names.index(name)} : {type}")


def arity(name):
    return 1 if name.split(".")[1] in UNARY else 3 if name in ("math.fma", "math.clampf") else 2


def on_integers():
    for name in ON_INTEGERS:
        for type in ["index"] if name.startswith("index") else INTEGERS:
            second = ["i1"] if "addui" in name else [type] if "extended" in name else []
            yield Form(name, [type] * arity(name), [type, *second])
    for name in INTEGER_PREDICATES:
        predicate = Attribute(name, f"#index<cmp_predicate {name}>")
        yield Form("index.cmp", ["index"] * 2, ["i1"], {"pred": predicate})
        for type in INTEGERS:
            yield Form(
                "arith.cmpi", [type] * 2, ["i1"], {"predicate": case(name, INTEGER_PREDICATES)}
            )
    yield from (Form("arith.select", ["i1", type, type], [type]) for type in INTEGERS)
    yield Form("index.sizeof", [], ["index"])


def on_floats():
    for type in FLOATS:
        for name in EXACT_ON_FLOATS:
            rounds_twice = name == "math.fma" and type in ("f16", "bf16")
            yield Form(name, [type] * arity(name), [type], ulps=int(rounds_twice))
        yield from (Form(name, [type], ["i1"]) for name in CLASSES)
        for name in FLOAT_PREDICATES:
            yield Form(
                "arith.cmpf", [type] * 2, ["i1"], {"predicate": case(name, FLOAT_PREDICATES)}
            )
        yield Form("arith.select", ["i1", type, type], [type])


def inexact():
    for type in FLOATS:
        shapes = [(name, [type], [type]) for name in maths.UNARY]
        shapes += [(name, [type] * 2, [type]) for name in maths.BINARY]
        shapes += [("fpowi", [type, exponent], [type]) for exponent in FIXED]
        for name, operands, results in [*shapes, ("sincos", [type], [type] * 2)]:
            yield Form(f"math.{name}", operands, results, ulps=maths.bound(type))


def casts():
    for name, (pairs, _) in CASTS.items():
        yield from (Form(name, [source], [target]) for source, target in pairs)
    for source, target in CASTS["arith.truncf"][0]:
        for mode in ROUNDINGS:
            yield Form(
                "arith.truncf", [source], [target], {"roundingmode": case(mode, ROUNDINGS, "i32")}
            )
