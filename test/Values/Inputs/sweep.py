"""sweep.py integers|floats|maths|casts: each op on the edges of its types.

Each operand is in turn a run-time value and a constant, and each cast feeds every other.
"""

import itertools
import os
import random
import sys

import catalogue
from compare import check
from evaluator import evaluate
from ir import Builder
from operations import Unspecified
from scalars import cast_edges, edges

EFFORT = int(os.environ["DFOPS_EFFORT"])
chance = random.Random(int(os.environ["DFOPS_SEED"]))


def some(cases, count):
    cases = list(cases)
    return chance.sample(cases, min(len(cases), count * EFFORT))


def at_run_time(form, cases):
    builder = Builder(form.operands)
    return builder.finish(form.build(builder, builder.arguments), cases, form.ulps)


def on_itself(form, values):
    builder = Builder(form.operands[:1])
    results = form.build(builder, builder.arguments * len(form.operands))
    return builder.finish(results, [[value] for value in values], form.ulps)


def on_constants(form, cases):
    builder = Builder([])
    constants, results = {}, []
    for case in cases:
        for value, type in zip(case, form.operands, strict=True):
            if (repr(value), type) not in constants:
                constants[repr(value), type] = builder.constant(value, type)
        results += form.build(
            builder, [constants[repr(v), t] for v, t in zip(case, form.operands, strict=True)]
        )
    return builder.finish(results, [[]], form.ulps)


def beside_constants(form, position, values):
    """The operand at the position is each of the values, and the others are arguments."""
    types = form.operands[:position] + form.operands[position + 1 :]
    builder, results = Builder(types), []
    for value in values:
        operands = list(builder.arguments)
        operands.insert(position, builder.constant(value, form.operands[position]))
        results += form.build(builder, operands)
    return builder.finish(results, some(itertools.product(*map(edges, types)), 20), form.ulps)


def sort_cases(form, cases):
    """Those that give results, and those that fail."""
    function, good, bad = at_run_time(form, []), [], []
    for case in cases:
        try:
            (bad if evaluate(function, case) is None else good).append(case)
        except Unspecified:
            continue
    return good, bad


def sweep(form):
    choices = map(cast_edges if len(form.operands) == 1 else edges, form.operands)
    cases = some(itertools.product(*choices), 300)
    yield at_run_time(form, cases)
    good, bad = sort_cases(form, cases)
    yield on_constants(form, some(good, 24))
    yield from (on_constants(form, [case]) for case in some(bad, 1))
    if len(form.operands) < 2:
        return
    if len(set(form.operands)) == 1:
        yield on_itself(form, edges(form.operands[0]))
    for position, type in enumerate(form.operands):
        # A case that fails or is unspecified for one constant would hide the others.
        special = {repr(case[position]) for case in cases if case not in good}
        apart = [value for value in edges(type) if repr(value) in special]
        together = [value for value in edges(type) if repr(value) not in special]
        yield beside_constants(form, position, together)
        yield from (beside_constants(form, position, [value]) for value in some(apart, 4))


def chain(first, seconds, constant=None):
    source = first.operands[0]
    builder = Builder([source] if constant is None else [])
    middle = first.build(builder, builder.arguments or [builder.constant(constant, source)])
    cases = [[value] for value in cast_edges(source)] if constant is None else [[]]
    return builder.finish([form.build(builder, middle)[0] for form in seconds], cases)


def sweep_pairs(forms):
    for first in forms:
        seconds = [form for form in forms if form.operands == first.results]
        # The bits of a NaN are unspecified, which would hide the other casts of it.
        yield chain(first, [form for form in seconds if form.name == "arith.bitcast"])
        yield chain(first, [form for form in seconds if form.name != "arith.bitcast"])
        for constant in some(cast_edges(first.operands[0]), 1):
            yield chain(first, seconds, constant)


GROUPS = {
    "integers": catalogue.on_integers,
    "floats": catalogue.on_floats,
    "maths": catalogue.inexact,
    "casts": catalogue.casts,
}
forms = list(GROUPS[sys.argv[1]]())
functions = [function for form in forms for function in sweep(form)]
if sys.argv[1] == "casts":
    functions += sweep_pairs(forms)
check(functions, ["--canonicalize"])
