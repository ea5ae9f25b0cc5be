"""Just enough of MLIR to build a function, and to print it in the generic form."""

import itertools
from contextlib import contextmanager
from dataclasses import dataclass, field

from scalars import FLOATS, signed, to_bits

numbers = itertools.count()


@dataclass(eq=False)
class Value:
    type: str
    name: str = field(default_factory=lambda: f"%v{next(numbers)}")


@dataclass(eq=False)
class Block:
    arguments: list
    ops: list = field(default_factory=list)
    name: str = field(default_factory=lambda: f"^b{next(numbers)}")


@dataclass
class Attribute:
    """What the evaluator reads, and what is printed."""

    value: object
    text: str


@dataclass
class Op:
    name: str
    operands: list
    results: list
    attributes: dict
    regions: list
    successors: list

    def __getitem__(self, name):
        return self.attributes[name].value


@dataclass
class Function:
    body: list
    cases: list = field(default_factory=list)
    # How far a float result may be from the evaluator's.
    ulps: int = 0


UNIT = Attribute(True, "unit")


def block(types=()):
    return Block([Value(type) for type in types])


def number(value, type):
    if type in FLOATS:
        return Attribute(value, f"{to_bits(value, type):#x} : {type}")
    return Attribute(value, f"{value if type == 'i1' else signed(value, type)} : {type}")


def array(values, type):
    return Attribute(values, f"array<{type}{': ' * bool(values)}{', '.join(map(str, values))}>")


def segments(*groups):
    return array([len(group) for group in groups], "i32")


def spell(expression):
    """An affine expression is a number, `d0` or `s0`, or (left, operator, right)."""
    if isinstance(expression, tuple):
        return f"({' '.join(map(spell, expression))})"
    return str(expression)


def inputs(dims, symbols):
    names = [f"d{i}" for i in range(dims)], [f"s{i}" for i in range(symbols)]
    return names[0] + names[1], f"({', '.join(names[0])})[{', '.join(names[1])}]"


def affine_map(dims, symbols, results):
    names, text = inputs(dims, symbols)
    return Attribute((names, results), f"affine_map<{text} -> ({', '.join(map(spell, results))})>")


def affine_set(dims, symbols, constraints):
    """A constraint is an expression, and `==` or `>=`."""
    names, text = inputs(dims, symbols)
    rules = ", ".join(f"{spell(expression)} {test} 0" for expression, test in constraints)
    return Attribute((names, constraints), f"affine_set<{text} : ({rules})>")


class Builder:
    def __init__(self, types):
        self.block = block(types)
        self.function = Function([self.block])
        self.arguments = self.block.arguments

    def add(self, name, operands=(), types=(), regions=(), successors=(), **attributes):
        results = [Value(type) for type in types]
        self.block.ops.append(Op(name, [*operands], results, attributes, regions, successors))
        return results

    def constant(self, value, type):
        return self.add("arith.constant", [], [type], value=number(value, type))[0]

    @contextmanager
    def inside(self, inner):
        outer, self.block = self.block, inner
        yield inner
        self.block = outer

    def finish(self, results, cases, ulps=0):
        self.add("func.return", results)
        self.function.cases, self.function.ulps = list(cases), ulps
        return self.function


def join(items, part):
    return ", ".join(getattr(item, part) for item in items)


def print_region(blocks):
    lines = []
    for each in blocks:
        arguments = ", ".join(f"{value.name}: {value.type}" for value in each.arguments)
        lines += [f"{each.name}({arguments}):", *map(print_op, each.ops)]
    return "{\n" + "\n".join(lines) + "\n}"


def print_op(op):
    text = f"{join(op.results, 'name')} = " if op.results else ""
    text += f'"{op.name}"({join(op.operands, "name")})'
    if op.successors:
        text += f"[{join(op.successors, 'name')}]"
    if op.attributes:
        text += " <{" + ", ".join(f"{k} = {v.text}" for k, v in op.attributes.items()) + "}>"
    if op.regions:
        text += f" ({', '.join(map(print_region, op.regions))})"
    return f"{text} : ({join(op.operands, 'type')}) -> ({join(op.results, 'type')})"


def signature(function):
    returned = next(b.ops[-1] for b in function.body if b.ops[-1].name == "func.return")
    return function.body[0].arguments, returned.operands


def print_function(function, name):
    arguments, results = (join(values, "type") for values in signature(function))
    header = f'sym_name = "{name}", function_type = ({arguments}) -> ({results})'
    return f'"func.func"() <{{{header}}}> ({print_region(function.body)}) : () -> ()\n'
