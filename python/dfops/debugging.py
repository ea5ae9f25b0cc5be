"""What exploring, replaying, tracing and drawing a program give."""

import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ._tensors import Array
from .errors import Error, FailedPreconditionError


class Event(NamedTuple):
    """A task runs an op, or starts to wait."""

    task: str
    location: str
    text: str


@dataclass(frozen=True, eq=False)
class Run:
    """One run of some steps, in a session of its own."""

    results: list[list[Array] | Error]
    """For each step that ran, its arrays or its error."""
    interleaving: list[Event] = field(repr=False)
    """Under a schedule, its last events."""
    earlier_events: int = field(repr=False)
    """The number of events before those."""

    @property
    def error(self) -> Error | None:
        """That of the first step that failed."""
        return next((result for result in self.results if isinstance(result, Error)), None)


@dataclass(frozen=True, eq=False)
class Outcome:
    """The schedules under which each step gave the same values, or failed in the same way."""

    schedules: int
    seed: int | str
    """That of the shortest of them, for `Program.replay`."""
    failed: bool
    _replay: Callable[[int | str], Run] = field(repr=False)

    @cached_property
    def run(self) -> Run:
        """That schedule's. Results may be large, so it is replayed when first asked for."""
        return self._replay(self.seed)


@dataclass(frozen=True, eq=False)
class Exploration:
    """What all distinct schedules gave."""

    outcomes: list[Outcome]
    gap: str
    """Why some schedules were not run; empty if all were."""

    @property
    def passed(self) -> bool:
        """Whether that proves that no schedule fails."""
        return not self.gap and not any(outcome.failed for outcome in self.outcomes)


@dataclass(frozen=True)
class LockGraph:
    """The tasks, the resources that they use and the order in which they lock."""

    dot: str
    """In Graphviz's language."""

    def svg(self) -> str:
        """Needs Graphviz's `dot` command."""
        if not shutil.which("dot"):
            raise FailedPreconditionError("a picture needs Graphviz, but `dot` is not on the PATH")
        return subprocess.check_output(["dot", "-Tsvg"], input=self.dot, encoding="utf-8")

    def __str__(self) -> str:
        return self.dot

    def _repr_svg_(self) -> str:
        return self.svg()
