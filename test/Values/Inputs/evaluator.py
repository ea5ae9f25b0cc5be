"""Runs a function, with no use of MLIR: the control flow of `scf`, `cf` and `affine`."""

import itertools
import math

from operations import Fault, Unspecified, compute
from scalars import signed, wrap

MOST_STEPS = 3000
DYNAMIC = -(1 << 63)
# By `arith::AtomicRMWKind`: the neutral element, and the function of signed numbers.
AFFINE_REDUCTIONS = {
    1: (0, lambda a, b: a + b),
    2: (-1, lambda a, b: a & b),
    13: (1, lambda a, b: a * b),
}


def exactly(number):
    """Affine arithmetic assumes that nothing overflows."""
    if not -(1 << 63) <= number < 1 << 63:
        raise Unspecified
    return number


def expand(expression, inputs):
    if not isinstance(expression, tuple):
        return inputs.get(expression, expression)
    a, operator, b = expand(expression[0], inputs), expression[1], expand(expression[2], inputs)
    if operator in "+*":
        return exactly(a + b if operator == "+" else a * b)
    if b <= 0:
        # The parser may simplify the division away, with its error.
        raise Unspecified
    return {"floordiv": a // b, "ceildiv": -(-a // b), "mod": a % b}[operator]


def bind(names, operands):
    return {name: signed(x, "index") for name, x in zip(names, operands, strict=True)}


def apply(map, operands):
    names, results = map
    return [expand(result, bind(names, operands)) for result in results]


def split(operands, sizes):
    rest = iter(operands)
    return [list(itertools.islice(rest, size)) for size in sizes]


def positions(begin, end, step):
    if step <= 0:
        raise Fault
    if end - begin > step * MOST_STEPS:
        raise Unspecified
    return range(begin, end, step)


def mixed_basis(op, dynamic):
    rest = iter(dynamic)
    basis = [signed(next(rest), "index") if x == DYNAMIC else x for x in op["static_basis"]]
    if any(size <= 0 for size in basis):
        raise Fault
    return basis


class Evaluator:
    def __init__(self):
        self.values = {}
        self.steps = 0

    def run(self, region, arguments=()):
        """The operands of the terminator that leaves the region."""
        block = region[0]
        while True:
            self.values.update(zip(block.arguments, arguments, strict=True))
            self.steps += len(block.ops)
            if self.steps > MOST_STEPS:
                raise Unspecified
            for op in block.ops:
                operands = [self.values[operand] for operand in op.operands]
                if op is block.ops[-1]:
                    break
                method = getattr(self, op.name.replace(".", "_"), compute)
                self.values.update(zip(op.results, method(op, operands), strict=True))
            if not op.successors:
                return operands
            taken, arguments = getattr(self, op.name.replace(".", "_"))(op, operands)
            block = op.successors[taken]

    def cf_br(self, op, operands):
        return 0, operands

    def cf_cond_br(self, op, operands):
        [test], *passed = split(operands, op["operandSegmentSizes"])
        return 1 - test, passed[1 - test]

    def cf_switch(self, op, operands):
        [flag], default, rest = split(operands, op["operandSegmentSizes"])
        if flag not in op["case_values"]:
            return 0, default
        case = op["case_values"].index(flag)
        return case + 1, split(rest, op["case_operand_segments"])[case]

    def cf_assert(self, op, operands):
        if not operands[0]:
            raise Fault
        return []

    def scf_execute_region(self, op, operands):
        return self.run(op.regions[0])

    def scf_if(self, op, operands):
        return self.run(op.regions[1 - operands[0]])

    def scf_index_switch(self, op, operands):
        flag = signed(operands[0], "index")
        return self.run(op.regions[op["cases"].index(flag) + 1 if flag in op["cases"] else 0])

    def loop(self, op, rounds, carried):
        type = op.regions[0][0].arguments[0].type
        for position in rounds:
            carried = self.run(op.regions[0], [wrap(position, type), *carried])
        return carried

    def scf_for(self, op, operands):
        bounds = operands[:3]
        if "unsignedCmp" not in op.attributes:
            bounds = [signed(x, op.operands[0].type) for x in bounds]
        return self.loop(op, positions(*bounds), operands[3:])

    def scf_while(self, op, operands):
        while True:
            goes_on, *passed = self.run(op.regions[0], operands)
            if not goes_on:
                return passed
            operands = self.run(op.regions[1], passed)

    def scf_parallel(self, op, operands):
        *bounds, totals = split(operands, op["operandSegmentSizes"])
        ranges = [
            positions(*(signed(x, "index") for x in axis)) for axis in zip(*bounds, strict=True)
        ]
        reducers = op.regions[0][0].ops[-1].regions
        for point in itertools.product(*ranges):
            parts = self.run(op.regions[0], [wrap(x, "index") for x in point])
            totals = [
                self.run(reducer, [total, part])[0]
                for reducer, total, part in zip(reducers, totals, parts, strict=True)
            ]
        return totals

    def affine_apply(self, op, operands):
        return [wrap(min(apply(op["map"], operands)), "index")]

    affine_min = affine_apply

    def affine_max(self, op, operands):
        return [wrap(max(apply(op["map"], operands)), "index")]

    def affine_if(self, op, operands):
        names, constraints = op["condition"]
        tests = [(expand(side, bind(names, operands)), test) for side, test in constraints]
        holds = all(x == 0 if test == "==" else x >= 0 for x, test in tests)
        return self.run(op.regions[1 - holds])

    def affine_for(self, op, operands):
        lower, upper, initial = split(operands, op["operandSegmentSizes"])
        begin, end = max(apply(op["lowerBoundMap"], lower)), min(apply(op["upperBoundMap"], upper))
        return self.loop(op, positions(begin, end, op["step"]), initial)

    def affine_parallel(self, op, operands):
        lower, upper = split(operands, [len(op["lowerBoundsMap"][0]), len(operands)])
        begin, end = apply(op["lowerBoundsMap"], lower), apply(op["upperBoundsMap"], upper)
        (total, combine), type = AFFINE_REDUCTIONS[op["reductions"]], op.results[0].type
        for position in positions(max(begin), min(end), op["steps"]):
            total = combine(
                total, signed(self.run(op.regions[0], [wrap(position, "index")])[0], type)
            )
        return [wrap(total, type)]

    def affine_delinearize_index(self, op, operands):
        rest, digits = signed(operands[0], "index"), []
        basis = mixed_basis(op, operands[1:])[1 - len(op.results) :]
        exactly(math.prod(basis))
        for size in reversed(basis):
            rest, digit = divmod(rest, size)
            digits.append(digit)
        return [wrap(rest, "index"), *reversed(digits)]

    def affine_linearize_index(self, op, operands):
        digits, dynamic = split(operands, op["operandSegmentSizes"])
        total, *digits = (signed(digit, "index") for digit in digits)
        for size, digit in zip(mixed_basis(op, dynamic)[-len(digits) :], digits, strict=True):
            total = exactly(exactly(total * size) + digit)
        return [wrap(total, "index")]


def evaluate(function, arguments):
    """The results, or None if the function fails."""
    try:
        return Evaluator().run(function.body, arguments)
    except Fault:
        return None
