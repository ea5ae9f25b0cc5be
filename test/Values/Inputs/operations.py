"""What each op without regions computes, after upstream's reference and docs/language.md."""

import math
import operator
from fractions import Fraction

import maths
import numpy as np
from scalars import (
    FLOATS,
    INTEGERS,
    from_bits,
    least_normal,
    rounded,
    signed,
    to_bits,
    width,
    wrap,
)


class Fault(Exception):
    """The program fails with `invalid_argument`."""


class Unspecified(Exception):
    """More than one result is right."""


def divide(how):
    def checked(a, b, bits):
        if b == 0 or (a == -(1 << bits - 1) and b == -1):
            raise Fault
        return how(a, b)

    return checked


def truncated(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def integer_power(base, exponent, bits):
    if exponent >= 0:
        return pow(base, exponent, 1 << bits)
    if base == 0:
        raise Fault
    return base ** (exponent % 2) if abs(base) == 1 else 0


def plain(function):
    return lambda *numbers_and_bits: function(*numbers_and_bits[:-1])


# By their names in `arith` or `math`, and in `index`. Each takes numbers and then the width.
ON_UNSIGNED = {
    "arith.addi index.add": plain(operator.add),
    "arith.subi index.sub": plain(operator.sub),
    "arith.muli index.mul": plain(operator.mul),
    "arith.andi index.and": plain(operator.and_),
    "arith.ori index.or": plain(operator.or_),
    "arith.xori index.xor": plain(operator.xor),
    "arith.maxui index.maxu": plain(max),
    "arith.minui index.minu": plain(min),
    "arith.divui index.divu": divide(operator.floordiv),
    "arith.ceildivui index.ceildivu": divide(lambda a, b: -(-a // b)),
    "arith.remui index.remu": divide(operator.mod),
    "arith.shli index.shl": lambda a, b, bits: a << min(b, bits),
    "arith.shrui index.shru": lambda a, b, bits: a >> min(b, bits),
    "arith.addui_extended": lambda a, b, bits: (a + b, a + b >> bits),
    "arith.mului_extended": lambda a, b, bits: (a * b, a * b >> bits),
    "math.ctlz": lambda a, bits: bits - a.bit_length(),
    "math.cttz": lambda a, bits: (a & -a).bit_length() - 1 if a else bits,
    "math.ctpop": lambda a, bits: a.bit_count(),
}
ON_SIGNED = {
    "arith.maxsi index.maxs": plain(max),
    "arith.minsi index.mins": plain(min),
    "arith.divsi index.divs": divide(truncated),
    "arith.ceildivsi index.ceildivs": divide(lambda a, b: -(-a // b)),
    "arith.floordivsi index.floordivs": divide(operator.floordiv),
    "arith.remsi index.rems": divide(lambda a, b: a - b * truncated(a, b)),
    "arith.shrsi index.shrs": lambda a, b, bits: a >> min(b % (1 << bits), bits),
    "arith.mulsi_extended": lambda a, b, bits: (a * b, a * b >> bits),
    "math.absi": plain(abs),
    "math.ipowi": integer_power,
}


def extremum(pick, ignores_nan):
    def choose(a, b):
        if math.isnan(a) or math.isnan(b):
            return (b if math.isnan(a) else a) if ignores_nan else math.nan
        if ignores_nan and a == b and math.copysign(1, a) != math.copysign(1, b):
            raise Unspecified
        return pick(a, b, key=lambda x: (x, math.copysign(1, x)))

    return choose


def clamp(a, least, most):
    if not least < most:
        raise Unspecified
    return extremum(max, False)(extremum(min, False)(a, most), least)


def copy_sign(a, b):
    if math.isnan(b):
        raise Unspecified
    return math.copysign(a, b)


def fused(a, b, c):
    if not (math.isfinite(a) and math.isfinite(b)) or a == 0 or b == 0:
        return a * b + c
    return Fraction(a) * Fraction(b) + Fraction(c) if math.isfinite(c) else c


def round_away(a):
    return math.copysign(math.floor(abs(Fraction(a)) + Fraction(1, 2)), a) if abs(a) < 2**53 else a


def in_double(function):
    """A double has over twice the digits of the others, so a second rounding changes nothing."""
    return lambda *numbers: float(function(*map(np.float64, numbers)))


def in_long_double(function):
    return lambda *numbers: float(function(*map(np.longdouble, numbers)))


EXACT_ON_FLOATS = {
    "arith.addf": operator.add,
    "arith.subf": operator.sub,
    "arith.mulf": operator.mul,
    "arith.divf": in_double(np.divide),
    "arith.remf": in_double(np.fmod),
    "arith.maximumf": extremum(max, False),
    "arith.minimumf": extremum(min, False),
    "arith.maxnumf": extremum(max, True),
    "arith.minnumf": extremum(min, True),
    "math.clampf": clamp,
    "math.copysign": copy_sign,
    "math.fma": fused,
    "arith.negf": operator.neg,
    "math.absf": abs,
    "math.ceil": in_double(np.ceil),
    "math.floor": in_double(np.floor),
    "math.trunc": in_double(np.trunc),
    "math.roundeven": in_double(np.rint),
    "math.round": round_away,
    "math.sqrt": in_double(np.sqrt),
}
INEXACT = {f"math.{name}": in_long_double(f) for name, f in (maths.UNARY | maths.BINARY).items()}
CLASSES = {
    "math.isnan": lambda a, type: math.isnan(a),
    "math.isinf": lambda a, type: math.isinf(a),
    "math.isfinite": lambda a, type: math.isfinite(a),
    "math.isnormal": lambda a, type: math.isfinite(a) and abs(a) >= least_normal(type),
}

INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()


def compare_integers(predicate, a, b, type):
    if predicate[0] == "s":
        a, b = signed(a, type), signed(b, type)
    return getattr(operator, predicate[-2:])(a, b)


def compare_floats(predicate, a, b):
    if math.isnan(a) or math.isnan(b):
        return predicate[0] in "ut"
    if predicate in ("false", "ord", "uno", "true"):
        return predicate in ("ord", "true")
    return getattr(operator, predicate[1:])(a, b)


def saturate(number, least, most):
    return 0 if math.isnan(number) else int(min(max(number, least), most))


def reinterpret(a, source, target):
    if a != a:
        raise Unspecified
    return from_bits(to_bits(a, source), target)


def sign_extend(a, source, target):
    return signed(a, source)


def keep(a, source, target):
    return a


def pairs(sources, targets, allows=lambda source, target: True):
    return [(s, t) for s in sources for t in targets if allows(width(s), width(t))]


FIXED = INTEGERS[:-1]
INDEX_PAIRS = pairs(FIXED, ["index"]) + pairs(["index"], FIXED)
# The pairs of types that each allows, and its result before it is wrapped or rounded.
CASTS = {
    "arith.extsi": (pairs(FIXED, FIXED, operator.lt), sign_extend),
    "arith.extui": (pairs(FIXED, FIXED, operator.lt), keep),
    "arith.trunci": (pairs(FIXED, FIXED, operator.gt), keep),
    "arith.index_cast": (INDEX_PAIRS, sign_extend),
    "arith.index_castui": (INDEX_PAIRS, keep),
    "index.casts": (INDEX_PAIRS, sign_extend),
    "index.castu": (INDEX_PAIRS, keep),
    "arith.extf": (pairs(FLOATS, FLOATS, operator.lt), keep),
    "arith.truncf": (pairs(FLOATS, FLOATS, operator.gt), keep),
    "arith.sitofp": (pairs(FIXED, FLOATS), sign_extend),
    "arith.uitofp": (pairs(FIXED, FLOATS), keep),
    "arith.fptosi": (
        pairs(FLOATS, FIXED),
        lambda a, _, to: saturate(a, -(1 << width(to) - 1), (1 << width(to) - 1) - 1),
    ),
    "arith.fptoui": (pairs(FLOATS, FIXED), lambda a, _, to: saturate(a, 0, (1 << width(to)) - 1)),
    "arith.bitcast": (pairs(FIXED + FLOATS, FIXED + FLOATS, operator.eq), reinterpret),
}

ON_INTEGERS = {
    name: (function, table is ON_SIGNED)
    for table in (ON_UNSIGNED, ON_SIGNED)
    for names, function in table.items()
    for name in names.split()
}
ON_FLOATS = EXACT_ON_FLOATS | INEXACT


def compute_unrounded(op, operands):
    name = op.name
    if name.endswith(".constant"):
        return op["value"]
    if name == "index.sizeof":
        return 64
    type = op.operands[0].type
    if name in ON_INTEGERS:
        function, is_signed = ON_INTEGERS[name]
        return function(*(signed(x, type) if is_signed else x for x in operands), width(type))
    if name in ON_FLOATS:
        return ON_FLOATS[name](*operands)
    if name in CASTS:
        return CASTS[name][1](operands[0], type, op.results[0].type)
    if name in CLASSES:
        return CLASSES[name](operands[0], type)
    match name:
        case "arith.cmpi":
            return compare_integers(op["predicate"], *operands, type)
        case "index.cmp":
            return compare_integers(op["pred"], *operands, type)
        case "arith.cmpf":
            return compare_floats(op["predicate"], *operands)
        case "arith.select":
            return operands[1] if operands[0] else operands[2]
        case "math.sincos":
            return INEXACT["math.sin"](*operands), INEXACT["math.cos"](*operands)
        case "math.fpowi":
            exponent = signed(operands[1], op.operands[1].type)
            # The C library's `powl` gives an infinity for this one.
            if (operands[0], exponent) == (-math.inf, -(1 << 63)):
                exponent += 2
            return INEXACT["math.powf"](operands[0], exponent)
    raise NotImplementedError(name)


def compute(op, operands):
    results = compute_unrounded(op, operands)
    mode = [op["roundingmode"]] if "roundingmode" in op.attributes else []
    return [
        rounded(x, result.type, *mode) if result.type in FLOATS else wrap(int(x), result.type)
        for x, result in zip(
            results if isinstance(results, tuple) else [results], op.results, strict=True
        )
    ]
