"""Seeded functions with loops and branches, which repeat values as upstream's patterns like."""

import os
import random
from contextlib import contextmanager

import catalogue
from compare import check
from evaluator import AFFINE_REDUCTIONS, DYNAMIC
from ir import (
    UNIT,
    Attribute,
    Builder,
    affine_map,
    affine_set,
    array,
    block,
    number,
    segments,
)
from operations import INTEGER_PREDICATES
from scalars import FLOATS, INTEGERS, edges, rounded, signed, wrap

FUNCTIONS = 300 * int(os.environ["DFOPS_EFFORT"])
CASES, DEEPEST = 12, 3
PASSES = ["--canonicalize", "--cse", "--inline"]
FORMS = [*catalogue.on_integers(), *catalogue.on_floats(), *catalogue.casts()]
FORMS = [form for form in FORMS if not form.ulps]
chance = random.Random(int(os.environ["DFOPS_SEED"]))


def often(probability):
    return chance.random() < probability


def draw(type):
    if often(0.35):
        return chance.choice(edges(type))
    small = chance.randint(-4, 9)
    return rounded(small / 2, type) if type in FLOATS else wrap(small, type)


def types_of(values):
    return [value.type for value in values]


class Writer(Builder):
    def __init__(self):
        # Few types and few ops in a function, so that they meet.
        self.types = [
            "i1",
            "index",
            chance.choice(INTEGERS[1:-1]),
            chance.choice(INTEGERS + FLOATS),
        ]
        super().__init__(self.types + chance.choices(self.types, k=2))
        self.scope, self.depth = list(self.arguments), 0
        self.affine_inputs = [value for value in self.arguments if value.type == "index"]
        fitting = [f for f in FORMS if {*f.operands, *f.results} <= {*self.types}]
        names = chance.sample(sorted({form.name for form in fitting}), chance.randint(3, 12))
        self.forms = [[form for form in fitting if form.name == name] for name in names]
        kinds = [self.branch, self.count, self.repeat, self.switch, self.graph, self.reduce]
        kinds += [self.affine_loop, self.affine_branch, self.affine_value, self.affine_digits]
        self.kinds = chance.sample(kinds, chance.randint(0, 3))

    def pick(self, type):
        found = [value for value in self.scope if value.type == type]
        if often(0.2):
            return self.constant(draw(type), type)
        return found[-1 - int(chance.expovariate(0.5)) % len(found)]

    def pick_all(self, types):
        return [self.pick(type) for type in types]

    def some_types(self):
        return chance.choices(self.types, k=chance.randint(1, 2)) * chance.randint(1, 2)

    def index(self, value):
        return self.constant(wrap(value, "index"), "index")

    def compare(self, name, a, b):
        predicate = catalogue.case(name, INTEGER_PREDICATES)
        return self.add("arith.cmpi", [a, b], ["i1"], predicate=predicate)[0]

    def statements(self, most):
        for _ in range(chance.randint(0, most)):
            if self.kinds and self.depth < DEEPEST and often(0.35):
                results = chance.choice(self.kinds)()
            else:
                form = chance.choice(chance.choice(self.forms))
                results = form.build(self, self.pick_all(form.operands))
            self.scope += results

    @contextmanager
    def nested(self, inner):
        outer = list(self.scope), list(self.affine_inputs), self.depth
        self.scope, self.depth = self.scope + inner.arguments, self.depth + 1
        with self.inside(inner):
            yield inner
        self.scope, self.affine_inputs, self.depth = outer

    def body(self, arguments, results, end="scf.yield", is_affine_loop=False):
        with self.nested(block(arguments)) as inner:
            self.affine_inputs += inner.arguments[:is_affine_loop]
            self.statements(3)
            self.add(end, self.pick_all(results))
        return [inner]

    def branch(self, test=None):
        types = self.some_types()
        regions = [self.body([], types), self.body([], types)]
        return self.add("scf.if", [test or self.pick("i1")], types, regions)

    def bounds(self, type):
        """Of a loop that is short on most inputs, and often ends near the top of its type."""
        begin = self.pick(type)
        if often(0.4):
            return [begin, self.pick(type), self.constant(chance.choice(edges(type)[1:]), type)]
        length = self.constant(wrap(chance.randint(0, 6), type), type)
        step = self.pick(type) if often(0.2) else self.constant(chance.randint(1, 5), type)
        if often(0.5):
            return [self.add("arith.subi", [begin, length], [type])[0], begin, step]
        return [begin, self.add("arith.addi", [begin, length], [type])[0], step]

    def count(self):
        type = chance.choice([type for type in self.types if type in INTEGERS[1:]])
        types, flags = self.some_types(), {"unsignedCmp": UNIT} if often(0.3) else {}
        operands = self.bounds(type) + self.pick_all(types)
        return self.add("scf.for", operands, types, [self.body([type, *types], types)], **flags)

    def repeat(self):
        carried = self.some_types()
        passed = carried if often(0.5) else self.some_types()
        initial = [self.index(0), *self.pick_all(carried)]
        with self.nested(block(types_of(initial))) as before:
            self.statements(2)
            counter = before.arguments[0]
            test = self.compare(chance.choice(["slt", "ult", "ne"]), counter, self.index(3))
            self.scope.append(test)
            if often(0.4):
                self.scope += self.branch(test)
            if passed is carried and often(0.5):
                values = before.arguments[1:]
            else:
                values = [
                    [v for v in self.scope if v.type == t][-chance.choice([1, 1, 0])]
                    for t in passed
                ]
            self.add("scf.condition", [test, counter, *values])
        with self.nested(block(["index", *passed])) as after:
            self.statements(2)
            following = self.add("arith.addi", [after.arguments[0], self.index(1)], ["index"])
            self.add("scf.yield", following + self.pick_all(carried))
        return self.add("scf.while", initial, ["index", *passed], [[before], [after]])

    def cases(self, type):
        return list(dict.fromkeys(draw(type) for _ in range(chance.randint(1, 4))))

    def switch(self):
        # Upstream's verifier takes the two largest indices for duplicates.
        cases = {min(signed(x, "index"), (1 << 63) - 3): None for x in self.cases("index")}
        types, cases = self.some_types(), list(cases)
        regions = [self.body([], types) for _ in range(len(cases) + 1)]
        flag = self.pick("index")
        return self.add("scf.index_switch", [flag], types, regions, cases=array(cases, "i64"))

    def jump(self, targets):
        def edge():
            target = chance.choice(targets)
            return target, self.pick_all(types_of(target.arguments))

        if often(0.3):
            target, passed = edge()
            return self.add("cf.br", passed, successors=[target])
        if often(0.6):
            name, flag, edges, attributes = "cf.cond_br", self.pick("i1"), [edge(), edge()], {}
            groups = [passed for _, passed in edges]
        else:
            name, flag = "cf.switch", self.pick(self.types[2])
            cases = self.cases(flag.type)
            edges = [edge() for _ in range(len(cases) + 1)]
            groups = [edges[0][1], [value for _, passed in edges[1:] for value in passed]]
            spelt = [signed(case, flag.type) for case in cases]
            attributes = {
                "case_values": Attribute(
                    cases, f"dense<{spelt}> : vector<{len(cases)}x{flag.type}>"
                ),
                "case_operand_segments": segments(*(passed for _, passed in edges[1:])),
            }
        return self.add(
            name,
            [flag, *groups[0], *groups[1]],
            successors=[target for target, _ in edges],
            operandSegmentSizes=segments([flag], *groups),
            **attributes,
        )

    def graph(self):
        types = self.some_types()
        blocks = [block()]
        blocks += [block(self.some_types() * often(0.7)) for _ in range(chance.randint(0, 5))]
        for position, each in enumerate(blocks):
            with self.nested(each):
                self.statements(2 * often(0.6))
                if each is blocks[-1]:
                    self.add("scf.yield", self.pick_all(types))
                else:
                    self.jump(blocks[1 if often(0.15) else position + 1 :])
        return self.add("scf.execute_region", [], types, [blocks])

    def reduce(self):
        type = self.types[2]
        axes = [self.bounds("index") for _ in range(chance.randint(1, 2))]
        for axis in axes:
            # Upstream's verifier refuses a bad step once it is a constant.
            axis[2] = self.add("arith.maxsi", [axis[2], self.index(1)], ["index"])[0]
        groups = [*zip(*axes, strict=True), [self.pick(type)]]
        with self.inside(block([type] * 2)) as reducer:
            name = chance.choice(["arith.addi", "arith.xori", "arith.maxsi"])
            self.add("scf.reduce.return", self.add(name, reducer.arguments, [type]))
        with self.nested(block(["index"] * len(axes))) as inner:
            self.scope += self.add("arith.index_cast", [self.pick("index")], [type])
            self.statements(3)
            self.add("scf.reduce", [self.pick(type)], regions=[[reducer]])
        operands = [value for group in groups for value in group]
        sizes = segments(*groups)
        return self.add("scf.parallel", operands, [type], [[inner]], operandSegmentSizes=sizes)

    def expression(self, depth=2):
        if depth == 0 or often(0.2):
            return chance.choice(["d0", "d0", "d1", "s0", chance.randint(-9, 9)])
        operator = chance.choice(["+", "+", "*", "floordiv", "ceildiv", "mod"])
        if operator == "+":
            return self.expression(depth - 1), "+", self.expression(depth - 1)
        right = "s0" if often(0.15) else chance.choice([1, 2, 3, 4, 6, 8])
        return self.expression(depth - 1), operator, -2 if operator == "*" and often(0.3) else right

    def affine_operands(self):
        def one(choices):
            # Upstream cannot read back a map that has the least index in it.
            constant = max(signed(draw("index"), "index"), -(1 << 40))
            return self.index(constant) if often(0.25) else chance.choice(choices)

        symbols = [value for value in self.arguments if value.type == "index"]
        return [one(self.affine_inputs), one(self.affine_inputs), one(symbols)]

    def map(self, most):
        return affine_map(2, 1, [self.expression() for _ in range(chance.randint(1, most))])

    def affine_value(self):
        name = chance.choice(["affine.apply", "affine.apply", "affine.min", "affine.max"])
        map = self.map(1 if name == "affine.apply" else 3)
        results = self.add(name, self.affine_operands(), ["index"], map=map)
        if name == "affine.apply":
            self.affine_inputs += results
        return results

    def affine_branch(self):
        types, count = self.some_types(), chance.randint(1, 2)
        tests = [(self.expression(), chance.choice(["==", ">=", ">="])) for _ in range(count)]
        regions = [self.body([], types, "affine.yield") for _ in range(2)]
        condition = affine_set(2, 1, tests)
        return self.add("affine.if", self.affine_operands(), types, regions, condition=condition)

    def affine_loop(self):
        lower, upper, step = self.affine_operands(), self.affine_operands(), chance.randint(1, 4)
        if often(0.3):
            kind, types = chance.choice(list(AFFINE_REDUCTIONS)), ["i64"] * ("i64" in self.types)
            if types:
                one = Attribute(None, "dense<1> : tensor<1xi32>")
                return self.add(
                    "affine.parallel",
                    lower + upper,
                    types,
                    [self.body(["index"], types, "affine.yield", is_affine_loop=True)],
                    lowerBoundsMap=self.map(1),
                    lowerBoundsGroups=one,
                    upperBoundsMap=self.map(1),
                    upperBoundsGroups=one,
                    reductions=Attribute(kind, f"[{kind}]"),
                    steps=Attribute(step, f"[{step}]"),
                )
        types = self.some_types()
        initial = self.pick_all(types)
        return self.add(
            "affine.for",
            lower + upper + initial,
            types,
            [self.body(["index", *types], types, "affine.yield", is_affine_loop=True)],
            lowerBoundMap=self.map(2),
            upperBoundMap=self.map(2),
            step=number(step, "index"),
            operandSegmentSizes=segments(lower, upper, initial),
        )

    def affine_digits(self):
        basis = chance.choices([1, 2, 3, 4, DYNAMIC], k=chance.randint(1, 3))
        dynamic = self.pick_all(["index"] * basis.count(DYNAMIC))
        types, sizes = ["index"] * (len(basis) + 1), array(basis, "i64")
        if often(0.5):
            operands = [self.pick("index"), *dynamic]
            digits = self.add("affine.delinearize_index", operands, types, static_basis=sizes)
            if often(0.5):
                return digits
        else:
            digits = self.pick_all(types)
        return self.add(
            "affine.linearize_index",
            digits + dynamic,
            ["index"],
            static_basis=sizes,
            operandSegmentSizes=segments(digits, dynamic),
        )

    def write(self):
        self.statements(5)
        self.statements(5)
        made = self.scope[len(self.arguments) :]
        results = made[-1:] + chance.sample(made, len(made) // 2)
        cases = [[draw(value.type) for value in self.arguments] for _ in range(CASES)]
        return self.finish(results, cases)


check((Writer().write() for _ in range(FUNCTIONS)), PASSES)
