"""Times `dfops-opt --dfops-check`, from start to exit, on generated programs of growing size.

Every program is correct, so it must also pass under --werror.
"""

import sys
from collections.abc import Callable, Iterator

from measure import Setup, execute, print_table, spell

VAR = "!dfops.var<i64>"
PAIR = f"(!dfops.mutex, {VAR}) -> ()"


def declare(name: str) -> str:
    return f"""%m{name} = dfops.mutex "m{name}"
        %v{name} = dfops.var_handle "v{name}" guarded_by %m{name} : {VAR}
    """


def initialise(name: str) -> str:
    return f"dfops.critical_section %m{name} {{ dfops.assign %v{name}, %x : {VAR} }}\n"


def double(variable: str) -> str:
    return f"""%old = dfops.read {variable} : {VAR}
        %new = arith.addi %old, %old : i64
        dfops.assign {variable}, %new : {VAR}
    """


def main_of(body: str) -> str:
    return f"func.func @main(%x: i64, %n: index) {{ {declare('')} {initialise('')} {body} return }}"


def tasks(ops: int) -> Iterator[str]:
    """Tasks that are all alive at once, each with a mutex of its own inside a common one."""
    count = ops // 12
    spawns = (
        f"""{declare(str(i))} %t{i} = dfops.spawn {{ {initialise(str(i))}
            dfops.critical_section %m {{ dfops.critical_section %m{i} {{ {double("%v")} }} }} }}
        """
        for i in range(count)
    )
    joins = (f"dfops.join %t{i} : !dfops.task\n" for i in range(count))
    yield main_of("".join(spawns) + "".join(joins))


def helper(ops: int) -> Iterator[str]:
    """One helper, behind a wrapper, that is called with many different handles."""
    yield f"""func.func private @helper(%m: !dfops.mutex, %v: {VAR}) {{
        dfops.critical_section %m {{ {double("%v")} }} return }}
    func.func private @wrapper(%m: !dfops.mutex, %v: {VAR}) {{
        func.call @helper(%m, %v) : {PAIR} return }}"""
    calls = (
        f"{declare(str(i))} {initialise(str(i))} func.call @wrapper(%m{i}, %v{i}) : {PAIR}\n"
        for i in range(ops // 5)
    )
    yield main_of("".join(calls))


def call_levels(count: int, body: Callable[[int, str], str]) -> Iterator[str]:
    for i in range(count):
        call = f"func.call @f{i + 1}(%m, %v) : {PAIR}\n"
        yield f"func.func private @f{i}(%m: !dfops.mutex, %v: {VAR}) {{ {body(i, call)} return }}"
    yield f"func.func private @f{count}(%m: !dfops.mutex, %v: {VAR}) {{ {double('%v')} return }}"
    call = f"func.call @f0(%m, %v) : {PAIR}"
    yield main_of(f"dfops.parallel %i in %n {{ dfops.critical_section %m {{ {call} }} }}")


def deep(ops: int) -> Iterator[str]:
    """A chain of calls, each of which takes one more lock."""
    return call_levels(
        ops // 8,
        lambda i, call: f"""%own = dfops.mutex "m{i}"
            dfops.critical_section %own {{ {double("%v")} {call} }}""",
    )


def diamond(ops: int) -> Iterator[str]:
    """Each level calls the next twice, once under a lock: no two paths hold the same locks."""
    return call_levels(
        ops // 9,
        lambda i, call: f"""%own = dfops.mutex "m{i}"
            {call} dfops.critical_section %own {{ {double("%v")} {call} }}""",
    )


SHAPES = [tasks, helper, deep, diamond]


def time_check(shape: Callable[[int], Iterator[str]], size: int, setup: Setup) -> float:
    path = setup.scratch / "program.mlir"
    path.write_text("\n".join(shape(size)))
    flags = ["--dfops-check", "--werror", "-o", "/dev/null"]
    return execute(setup.tools / "dfops-opt", path, *flags).seconds


def report(setup: Setup) -> None:
    print_table(
        ["Seconds to check", "10,000 ops", "100,000 ops"],
        (
            [shape.__name__, *(spell(time_check(shape, size, setup)) for size in (10_000, 100_000))]
            for shape in SHAPES
        ),
    )


if __name__ == "__main__":
    # Programs of so many ops, for --split-input-file.
    print("\n// -----\n".join("\n".join(shape(int(sys.argv[1]))) for shape in SHAPES))
