"""Checking, compiling and debugging programs and graphs."""

import operator
import os
import shutil
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from . import _native
from ._feeds import Feeds, add_feeds
from .debugging import Event, Exploration, LockGraph, Outcome, Run
from .errors import CompileWarning, InvalidArgumentError

FilePath = str | os.PathLike[str]
Step = str | tuple[Any, ...]
"""A step's name, or a tuple of that and its arguments."""


@dataclass(frozen=True)
class Diagnostic:
    severity: str
    """`error` or `warning`."""
    location: str
    """`file:line:column`, a node's name, or empty."""
    message: str
    text: str = field(repr=False)
    """As the tools print it, with the line of source and the notes."""

    def __str__(self) -> str:
        return self.text


def _list_flags(steps: Sequence[str], flags: Sequence[str]) -> list[str]:
    if isinstance(steps, str) or isinstance(flags, str):
        raise TypeError("steps and flags are lists of strings")
    return [*(f"--step={step}" for step in steps), *flags]


def _to_bytes(source: str | bytes) -> bytes:
    return source.encode() if isinstance(source, str) else source


def _require_range(number: int, least: int, bits: int, what: str) -> int:
    if not least <= (whole := operator.index(number)) < 2**bits:
        raise InvalidArgumentError(f"{what} must be from {least} to 2**{bits} - 1, not {number}")
    return whole


class Program:
    """Native code, which any number of sessions may load. `load` and `compile` make one.

    It prints as its IR. `explore`, `replay` and `trace` run `steps` in order in a new session, as
    `dfops-run` does: by default those that it was compiled for, or else `main`, or a
    model's `serving_default`.
    """

    def __init__(self, name: str, text: bytes, steps: Sequence[str], flags: Sequence[str]) -> None:
        words = _list_flags(steps, flags)
        self._name, self._text = name, text
        self._steps = [word.removeprefix("--step=") for word in words if word.startswith("--step=")]
        self._source = _native.Source(name, text, words)
        self._native = self._source.compile(False)
        feeds = self._native.list_feeds()
        self._feeds = {step: names for step, names in feeds.items() if any(names)}
        if found := self._native.get_warnings():
            warnings.warn(found, CompileWarning, stacklevel=3)

    def __str__(self) -> str:
        return self._source.print(False)

    def __repr__(self) -> str:
        """Without the elements of large constants."""
        return self._source.print(True)

    def _repr_svg_(self) -> str | None:
        return self.lock_graph().svg() if shutil.which("dot") else None

    def lock_graph(self) -> LockGraph:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "graph.dot")
            self._source.draw(str(path))
            return LockGraph(path.read_text(encoding="utf-8"))

    def explore(
        self,
        schedules: int,
        steps: Sequence[Step] = (),
        *,
        feeds: Feeds | None = None,
        keep_going: bool = False,
    ) -> list[Outcome]:
        """Runs under so many schedules. Outcomes that fail come first, and then the commonest."""
        count = _require_range(schedules, 1, 32, "the number of schedules")
        job = self._plan(steps, feeds, keep_going)
        return self._list_outcomes(job, job.explore(count))

    def explore_all(
        self,
        steps: Sequence[Step] = (),
        *,
        feeds: Feeds | None = None,
        keep_going: bool = False,
        max_schedules: int = 1_000_000,
    ) -> Exploration:
        """Runs under every schedule that differs in more than the order of independent ops."""
        most = _require_range(max_schedules, 1, 32, "the number of schedules")
        job = self._plan(steps, feeds, keep_going)
        found, gap = job.explore_all(most)
        return Exploration(self._list_outcomes(job, found), gap)

    def _list_outcomes(
        self, job: _native.Job, found: Sequence[tuple[int, int | str, bool]]
    ) -> list[Outcome]:
        return [
            Outcome(*each, lambda seed: self._run(job, seed, None, drop_prints=True))
            for each in found
        ]

    def replay(
        self,
        seed: int | str,
        steps: Sequence[Step] = (),
        *,
        feeds: Feeds | None = None,
        keep_going: bool = False,
    ) -> Run:
        """Runs under the schedule of an outcome, or of `dfops-run --explore`."""
        schedule = seed if isinstance(seed, str) else operator.index(seed)
        return self._run(self._plan(steps, feeds, keep_going), schedule, None)

    def trace(
        self,
        path: FilePath,
        steps: Sequence[Step] = (),
        *,
        feeds: Feeds | None = None,
        keep_going: bool = False,
        seed: int | str | None = None,
    ) -> Run:
        """Runs freely, or under a schedule, and writes a timeline that Perfetto opens."""
        if os.path.exists(path) and os.path.exists(self._name):
            if os.path.samefile(path, self._name):
                raise InvalidArgumentError("a trace needs a file other than the program")
        return self._run(self._plan(steps, feeds, keep_going), seed, os.fsdecode(path))

    @cached_property
    def _observed(self) -> _native.Program:
        return self._source.compile(True)

    def _plan(self, steps: Sequence[Step], feeds: Feeds | None, keep_going: bool) -> _native.Job:
        if isinstance(steps, str):
            raise TypeError("steps is a list of names, or of tuples of a name and its arguments")
        calls = []
        default = "serving_default" if self._native.is_model() else "main"
        for step in steps or self._steps or [default]:
            if not isinstance(step, str | tuple):
                raise TypeError(f"{step!r} is neither a step's name nor a tuple")
            name, *arguments = (step,) if isinstance(step, str) else step
            calls.append((name, add_feeds(name, self._feeds.get(name, []), (*arguments,), feeds)))
        return _native.Job(self._observed, calls, bool(keep_going))

    def _run(
        self, job: _native.Job, seed: int | str | None, trace: str | None, drop_prints: bool = False
    ) -> Run:
        if seed is not None and not isinstance(seed, str):
            seed = _require_range(seed, 0, 64, "a seed")
        results, events, earlier = job.run(seed, trace, drop_prints, self._name, self._text)
        return Run(results, [Event(*event) for event in events], earlier)


def load(path: FilePath, *, steps: Sequence[str] = (), flags: Sequence[str] = ()) -> Program:
    """Compiles a file of MLIR, a `.pb` or `.pbtxt` graph, or a SavedModel's folder.

    `steps` are functions, by default the public ones; or, for a graph, lists such as
    "loss:0,train". `flags` are those of the C API, such as "--werror".
    """
    return Program(*_native.read_source(os.fsdecode(path)), steps, flags)


def compile(
    source: str | bytes,
    name: str = "<source>",
    *,
    steps: Sequence[str] = (),
    flags: Sequence[str] = (),
) -> Program:
    """As `load`, from memory. For a graph, `name` must end in `.pb` or `.pbtxt`."""
    return Program(name, _to_bytes(source), steps, flags)


def check(
    path: FilePath = "<source>",
    *,
    source: str | bytes | None = None,
    steps: Sequence[str] = (),
    flags: Sequence[str] = (),
) -> list[Diagnostic]:
    """The errors and warnings of a file, or of `source` under that name. It generates no code."""
    name = os.fsdecode(path)
    name, text = _native.read_source(name) if source is None else (name, _to_bytes(source))
    found = _native.Source(name, text, _list_flags(steps, flags)).check()
    return [Diagnostic(*fields) for fields in found]
