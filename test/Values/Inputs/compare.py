"""Holds dfops-run to the evaluator, directly and after upstream's passes."""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from evaluator import evaluate
from ir import print_function, signature
from operations import Unspecified
from scalars import FLOATS, largest, rounded, signed, ulp, wrap

# With their checks, this many lines stay a small program, of which all is optimised.
LINES_IN_PROGRAM = 900
LINES_IN_LARGE_PROGRAM = 6000
MOST_STEPS_IN_RUN = 12000


def spell(value, type):
    return repr(value) if type in FLOATS else str(value if type == "i1" else signed(value, type))


def read(printed, type):
    return rounded(float(printed), type) if type in FLOATS else wrap(int(printed), type)


def agree(got, wanted, type, ulps):
    if repr(got) == repr(wanted):
        return True
    if not ulps or type not in FLOATS or math.isinf(wanted) or wanted == got:
        return False
    return abs(min(max(got, -largest(type)), largest(type)) - wanted) <= ulps * ulp(wanted, type)


class Subject:
    """A function, with the cases that have one right outcome."""

    def __init__(self, function, name, may_fail):
        self.function, self.name = function, name
        self.text = print_function(function, name)
        self.cases, self.flags = [], []
        for case in function.cases:
            try:
                wanted = evaluate(function, case)
            except Unspecified:
                continue
            if wanted is None and not may_fail:
                continue
            self.cases.append((case, wanted))
            self.flags.append(f"--step={name}")
            for value, argument in zip(case, signature(function)[0], strict=True):
                self.flags.append(f"--input={spell(value, argument.type)}")

    def find_fault(self, outcomes):
        results = signature(self.function)[1]
        for (case, wanted), outcome in zip(self.cases, outcomes, strict=True):
            if wanted is None and outcome.get("error") == "InvalidArgument":
                continue
            if wanted is None or "error" in outcome:
                return f"on {case} it gives {outcome}, not {wanted or 'InvalidArgument'}"
            for result, printed, value in zip(results, outcome["values"], wanted, strict=True):
                got = read(printed["data"][0], result.type)
                if not agree(got, value, result.type, self.function.ulps):
                    return f"on {case}, {result.name} is {got}, not {value}"
        return None


def run(subjects, passes):
    """The outcome of each case of each subject, or why there is none."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program.mlir")
        path.write_text("".join(subject.text for subject in subjects))
        flags = [flag for subject in subjects for flag in subject.flags]
        # Not as text: upstream prints a negative case of `cf.switch` that it cannot read.
        transform = ["dfops-opt", path, *passes, "--emit-bytecode", "-o", f"{path}.out"]
        commands = [transform] if passes else []
        commands += [
            ["dfops-run", f"{path}.out" if passes else path, "--json", "--keep-going", *flags]
        ]
        for command in commands:
            try:
                done = subprocess.run(command, capture_output=True, text=True, timeout=120)
            except subprocess.TimeoutExpired:
                return f"{command[0]} hangs"
            if done.returncode not in (0, command[0] == "dfops-run"):
                return f"{command[0]} ends with {done.returncode}: {done.stderr[:600]}"
    if done.stdout.count("\n") != sum(len(subject.cases) for subject in subjects):
        return f"dfops-run stops early: {done.stderr[-600:]}"
    lines = map(json.loads, done.stdout.splitlines())
    return [[next(lines) for _ in subject.cases] for subject in subjects]


def find_faults(subjects, passes):
    outcomes = run(subjects, passes)
    if isinstance(outcomes, str) and len(subjects) > 1:
        half = len(subjects) // 2
        faults = find_faults(subjects[:half], passes) or find_faults(subjects[half:], passes)
        return faults or [(subjects[0], f"with those after it, {outcomes}")]
    if isinstance(outcomes, str):
        return [(subjects[0], outcomes)]
    faults = [(s, s.find_fault(o)) for s, o in zip(subjects, outcomes, strict=True)]
    return [(subject, fault) for subject, fault in faults if fault]


def batches(subjects, most_lines):
    batch, lines, steps = [], 0, 0
    for subject in subjects:
        lines, steps = lines + subject.text.count("\n"), steps + len(subject.cases)
        batch.append(subject)
        if lines > most_lines or steps > MOST_STEPS_IN_RUN:
            yield batch
            batch, lines, steps = [], 0, 0
    if batch:
        yield batch


def check(functions, passes):
    """Prints each wrong function, and exits with 1 if there is one."""
    functions, wrong, cases = list(functions), 0, 0
    # A large program is compiled another way, mostly without LLVM's optimiser.
    for flags, most_lines in ([], LINES_IN_PROGRAM), (passes, LINES_IN_LARGE_PROGRAM):
        # Upstream's passes may drop an op that would fail.
        subjects = [Subject(f, f"f{i}", may_fail=not flags) for i, f in enumerate(functions)]
        subjects = [subject for subject in subjects if subject.cases]
        cases += sum(len(subject.cases) for subject in subjects)
        for batch in batches(subjects, most_lines):
            for subject, fault in find_faults(batch, flags):
                wrong += 1
                print(f"{subject.text}// {' '.join(flags) or 'Directly'}: {fault}\n", flush=True)
    print(f"{len(functions)} functions, {cases} cases, {wrong} wrong")
    sys.exit(wrong > 0 or cases == 0)
