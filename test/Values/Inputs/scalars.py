"""The scalar types. An integer is its unsigned bits, and a float a Python float that it holds."""

import math
import struct
from fractions import Fraction

WIDTHS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64}
# The bits of the significand, with the hidden one, and of the exponent.
FORMATS = {"f16": (11, 5), "bf16": (8, 8), "f32": (24, 8), "f64": (53, 11)}
INTEGERS, FLOATS = list(WIDTHS), list(FORMATS)
ROUNDINGS = ["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"]


def width(type):
    return WIDTHS.get(type) or sum(FORMATS[type])


def wrap(number, type):
    return number % (1 << width(type))


def signed(bits, type):
    return bits - (1 << width(type)) if bits >> (width(type) - 1) else bits


def top_exponent(type):
    return (1 << (FORMATS[type][1] - 1)) - 1


def largest(type):
    return math.ldexp(2 - 2.0 ** (1 - FORMATS[type][0]), top_exponent(type))


def least_normal(type):
    return math.ldexp(1, 1 - top_exponent(type))


def ulp(number, type):
    exponent = math.frexp(max(min(abs(number), largest(type)), least_normal(type)))[1]
    return math.ldexp(1, exponent - FORMATS[type][0])


def rounded(number, type, mode="to_nearest_even"):
    """Rounds an int, float or Fraction once."""
    if number == 0 or (isinstance(number, float) and not math.isfinite(number)):
        return float(number)
    size, sign = abs(Fraction(number)), 1 if number > 0 else -1
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, 1 - top_exponent(type)) - FORMATS[type][0] + 1)
    units, rest = divmod(size, unit)
    outward = {"downward": sign < 0, "upward": sign > 0, "toward_zero": False}.get(mode)
    if outward is not None:
        units += outward and rest > 0
    else:
        units += 2 * rest > unit or (2 * rest == unit and (units % 2 or mode == "to_nearest_away"))
    if units * unit > largest(type):
        return sign * (largest(type) if outward is False else math.inf)
    return math.copysign(float(units * unit), sign)


PACKINGS = {"f16": ("<e", 0), "bf16": ("<f", 2), "f32": ("<f", 0), "f64": ("<d", 0)}


def to_bits(number, type):
    if type in WIDTHS:
        return number
    code, dropped = PACKINGS[type]
    return int.from_bytes(struct.pack(code, number)[dropped:], "little")


def from_bits(bits, type):
    if type in WIDTHS:
        return bits
    code, dropped = PACKINGS[type]
    return struct.unpack(code, bytes(dropped) + bits.to_bytes(width(type) // 8, "little"))[0]


def edges(type):
    """The values at which an op on the type most often goes wrong."""
    if type in WIDTHS:
        half = 1 << (width(type) - 1)
        numbers = [0, 1, 2, 7, -1, -2, -7, half - 1, half - 2, half, half + 1]
        numbers += [width(type) - 1, width(type), (1 << width(type) // 2) + 1]
        return list(dict.fromkeys(wrap(number, type) for number in numbers))
    sizes = [0.0, 1.0, 2.5, largest(type), ulp(0, type), math.inf]
    odd = [0.5, 0.1, 1 + ulp(1, type), least_normal(type)]
    return [*sizes, *(-size for size in sizes), *(rounded(x, type) for x in odd), math.nan]


def cast_edges(type):
    """The type's edges, and its values around the edges and the ties of every other type."""
    if type in WIDTHS:
        powers = [1 << bits for bits in (7, 8, 15, 16, 31, 32)]
        numbers = [power + offset for power in powers for offset in (-1, 0, 44)]
        numbers += [
            (1 << top) + (1 << top - bits) + nudge
            for top in (30, 62)
            for bits, _ in FORMATS.values()
            for nudge in (0, 1)
            if bits < top
        ]
        numbers += [-number for number in numbers[::2]]
        return list(dict.fromkeys(edges(type) + [wrap(number, type) for number in numbers]))
    numbers = [2.0**bits for bits in (7, 8, 15, 16, 31, 32, 63, 64)]
    for other in FLOATS[:-1]:
        numbers += [1 + ulp(1, other) / 2, ulp(0, other) / 2]
        numbers += [largest(other) + ulp(largest(other), other) / 2]
    nearby = [x + step * ulp(x, type) for x in numbers for step in (-1, 0, 1)]
    nearby += [-x for x in nearby[::2]]
    return edges(type) + sorted({rounded(x, type) for x in nearby})
