"""Random programs of locks, temporaries and tasks, judged by trying all their paths.

Usage: linear_programs.py OUT.mlir

The single-consumer check must refuse exactly those with a bad path. The others are written to one
module, whose `main` runs every path and asserts the sum that this script expects.
"""

import itertools
import os
import random
import re
import subprocess
import sys
from pathlib import Path

TYPES = {"lock": "!dfops.lock", "temp": "!dfops.temp<i64>", "task": "!dfops.task<i64>"}
SIGNATURE = "(%c0: i1, %c1: i1, %n: index)"
PATHS = list(itertools.product([False, True], [False, True], [0, 1, 2]))
SUM = "!dfops.var<i64>"
HELPERS = """
func.func private @drop_lock(%x: !dfops.lock) {
  dfops.consume_mutex_lock %x
  return
}
func.func private @drop_temp(%x: !dfops.temp<i64>) {
  %y = dfops.destroy_temporary_variable %x : !dfops.temp<i64>
  return
}
func.func private @drop_task(%x: !dfops.task<i64>) {
  %y = dfops.join %x : !dfops.task<i64>
  return
}
"""


class BadPath(Exception):
    pass


class Generator:
    """Statements are tuples. A value is a (name, kind) pair."""

    def __init__(self, rng):
        self.rng, self.numbers = rng, itertools.count()

    def fresh(self, kind):
        return f"v{next(self.numbers)}", kind

    def slips(self):
        return self.rng.random() < 0.03

    def finish(self, value, depth):
        """Statements that consume the value, in one of several ways."""
        choice, condition = self.rng.random(), self.rng.randrange(2)
        if depth > 0 and choice < 0.2:
            return [("if", condition, self.block([value], depth), self.block([value], depth))]
        if depth > 0 and choice < 0.3:
            other = 1 - condition if self.rng.random() < 0.2 else condition
            first, second = self.block([value], depth), self.block([value], depth)
            return [("if", condition, first, []), ("if", other, [], second)]
        if depth > 0 and choice < 0.45:
            inner, following, result = (self.fresh(value[1]) for _ in range(3))
            body = [*self.block([inner], depth), ("make", following)]
            loop = ("carry", value, inner, body, following, result)
            return [loop, *self.finish(result, depth - 1)]
        statement = ("consume" if choice < 0.8 else "pass", value)
        if self.slips():
            return self.rng.choice([[], [statement, statement], [("for", [statement])]])
        return [statement, ("use", value)] if value[1] == "temp" and self.slips() else [statement]

    def block(self, owned, depth):
        statements, owned = [], list(owned)
        for _ in range(self.rng.randrange(3)):
            choice = self.rng.random()
            if choice < 0.6:
                owned.append(self.fresh(self.rng.choice(list(TYPES))))
                statements.append(("make", owned[-1]))
            elif choice < 0.8 and depth > 1:
                statements.append(("for", self.block([], depth - 1)))
            else:
                statements += [("use", value) for value in owned if value[1] == "temp"]
        self.rng.shuffle(owned)
        return statements + [s for value in owned for s in self.finish(value, depth - 1)]


def execute(statements, path, live):
    """Returns what the path adds to the sum. `live` maps each value to what it holds."""

    def take(value):
        if value not in live:
            raise BadPath
        return live.pop(value)

    total = 0
    for kind, *parts in statements:
        if kind == "make":
            if parts[0] in live:
                raise BadPath
            live[parts[0]] = 0 if parts[0][1] == "lock" else 1
        elif kind == "use":
            live[parts[0]] = take(parts[0]) + 1
        elif kind in ("consume", "pass"):
            total += take(parts[0]) * (kind == "consume")
        elif kind == "if":
            total += execute(parts[1 if path[parts[0]] else 2], path, live)
        elif kind == "for":
            total += sum(execute(parts[0], path, live) for _ in range(path[2]))
        else:
            value, inner, body, following, result = parts
            held = take(value)
            for _ in range(path[2]):
                live[inner] = held
                total += execute(body, path, live)
                held = take(following)
                if inner in live:
                    raise BadPath
            if result in live:
                raise BadPath
            live[result] = held
    return total


def judge(program):
    """The sum over all paths, or None if one is bad."""
    total = 0
    for path in PATHS:
        live = {}
        try:
            total += execute(program, path, live)
        except BadPath:
            return None
        if live:
            return None
    return total


def spell_value(kind, name, sort, unique):
    kind_of = TYPES[sort]
    if kind == "pass":
        return f"func.call @drop_{sort}(%{name}) : ({kind_of}) -> ()"
    if kind == "use":
        return f"dfops.assign_add %{name}, %one : {kind_of}"
    if kind == "consume" and sort == "lock":
        return f"dfops.consume_mutex_lock %{name}"
    if kind == "consume":
        op = "join" if sort == "task" else "destroy_temporary_variable"
        add = f"dfops.assign_add %sum, %r{unique} : {SUM}"
        return f"%r{unique} = dfops.{op} %{name} : {kind_of}\n{add}"
    return {
        "lock": f'%m{name} = dfops.mutex "{name}"\n%{name} = dfops.mutex_lock %m{name}',
        "temp": f'%{name} = dfops.temporary_variable "t" : {kind_of}\n'
        f"dfops.assign %{name}, %one : {kind_of}",
        "task": f"%{name} = dfops.spawn -> i64 {{ dfops.yield %one : i64 }}",
    }[sort]


def spell(statements, numbers):
    lines = []
    for kind, *parts in statements:
        loop = f"scf.for %i{next(numbers)} = %start to %n step %step"
        if kind == "if":
            then, otherwise = spell(parts[1], numbers), spell(parts[2], numbers)
            lines.append(f"scf.if %c{parts[0]} {{\n{then}\n}} else {{\n{otherwise}\n}}")
        elif kind == "for":
            lines.append(f"{loop} {{\n{spell(parts[0], numbers)}\n}}")
        elif kind == "carry":
            (value, sort), (inner, _), body, (following, _), (result, _) = parts
            lines.append(f"%{result} = {loop} iter_args(%{inner} = %{value}) -> {TYPES[sort]} {{")
            lines.append(f"{spell(body, numbers)}\nscf.yield %{following} : {TYPES[sort]}\n}}")
        else:
            lines.append(spell_value(kind, *parts[0], next(numbers)))
    return "\n".join(lines)


def function(name, program):
    return f"""func.func private @{name}{SIGNATURE} {{
%one = arith.constant 1 : i64
%start = arith.constant 0 : index
%step = arith.constant 1 : index
%sum = dfops.var_handle "sum" : {SUM}
{spell(program, itertools.count())}
return
}}
"""


def find_refused(functions):
    """The numbers of the functions in which the check finds an error."""
    text = HELPERS + "".join(functions)
    command = ["dfops-opt", "--dfops-check-single-consumer", "-o", os.devnull]
    errors = subprocess.run(command, input=text, capture_output=True, text=True).stderr
    owners = [None] * HELPERS.count("\n")
    owners += [i for i, body in enumerate(functions) for _ in range(body.count("\n"))]
    return {
        owners[int(line) - 1] for line in re.findall(r"^<stdin>:(\d+):\d+: error", errors, re.M)
    }


def driver(numbers, expected):
    calls = "\n".join(f"func.call @f{i}(%c0, %c1, %n) : (i1, i1, index) -> ()" for i in numbers)
    paths = "\n".join(
        f"func.call @all(%{str(a).lower()}, %{str(b).lower()}, %n{n}) : (i1, i1, index) -> ()"
        for a, b, n in PATHS
    )
    return f"""func.func private @all{SIGNATURE} {{\n{calls}\nreturn\n}}
func.func @main() -> i1 {{
%true = arith.constant true
%false = arith.constant false
{"".join(f"%n{n} = arith.constant {n} : index " for n in range(3))}
%zero = arith.constant 0 : i64
%expected = arith.constant {expected} : i64
%sum = dfops.var_handle "sum" : {SUM}
dfops.assign %sum, %zero : {SUM}
{paths}
%total = dfops.read %sum : {SUM}
%same = arith.cmpi eq, %total, %expected : i64
return %same : i1
}}
"""


def main():
    generator = Generator(random.Random(int(os.environ.get("DFOPS_SEED", "1"))))
    effort = int(os.environ.get("DFOPS_EFFORT", "1"))
    programs = [generator.block([], 4) for _ in range(1000 * effort)]
    programs = [program for program in programs if program]
    sums = [judge(program) for program in programs]
    functions = [function(f"f{i}", program) for i, program in enumerate(programs)]
    bad = {i for i, total in enumerate(sums) if total is None}
    assert 0 < len(bad) < len(programs)
    for i in sorted(bad ^ find_refused(functions))[:1]:
        sys.exit(f"wrongly {'accepted' if i in bad else 'refused'}:\n{functions[i]}")
    good = [i for i in range(len(programs)) if i not in bad][: 60 * effort]
    module = [HELPERS, *(functions[i] for i in good), driver(good, sum(sums[i] for i in good))]
    Path(sys.argv[1]).write_text("".join(module))
    print(f"{len(bad)} of {len(programs)} programs have a bad path")


main()
