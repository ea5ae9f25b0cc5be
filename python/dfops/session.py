"""Sessions, and the programs that are loaded in them."""

import os

from . import _native
from ._feeds import Feeds, add_feeds
from ._tensors import Array, Value
from .program import FilePath, Program
from .resources import Barrier, Queue, Variable


class Instance:
    """A program in a session."""

    def __init__(self, session: _native.Session, program: Program) -> None:
        self._native = _native.Instance(session, program._native)
        self._feeds = program._feeds

    def run(self, step: str = "main", *arguments: Value, feeds: Feeds | None = None) -> list[Array]:
        """Calls a function, or runs a step of a graph with the `feeds` that it needs."""
        if step in self._feeds:
            arguments = add_feeds(step, self._feeds[step], arguments, feeds)
        return self._native.run(step, arguments)


class Session:
    """Owns resources, which the programs in it share by name. Any thread may use it.

    `cluster`, such as "ps:1,worker:2", has the hosts of the next program that it loads.
    """

    def __init__(self, *, cluster: str | None = None) -> None:
        self._native = _native.Session()
        if cluster is not None:
            self._native.set_cluster(cluster)

    @property
    def is_first_host(self) -> bool:
        """False only under `mpirun`, in the processes after the first."""
        return self._native.is_first_host()

    def serve(self) -> None:
        """In those processes: returns once the first has ended its session."""
        self._native.serve()

    def load(self, program: Program) -> Instance:
        """For a SavedModel, it also reads the weights and runs the initialisers."""
        if not isinstance(program, Program):
            raise TypeError("a session loads what dfops.load or dfops.compile returns")
        return Instance(self._native, program)

    def cancel(self) -> None:
        """Makes the calls that are running raise `CancelledError`."""
        self._native.cancel()

    def save_checkpoint(self, prefix: FilePath, *, timeout_ms: int = -1) -> None:
        """Writes the state of every resource, at an instant when no mutex is held."""
        self._native.save(os.fsdecode(prefix), timeout_ms)

    def restore_checkpoint(self, prefix: FilePath, *, timeout_ms: int = -1) -> None:
        """Changes every resource that the checkpoint has, or none."""
        self._native.restore(os.fsdecode(prefix), timeout_ms)

    def variable(self, name: str, *, container: str = "", index: int | None = None) -> Variable:
        return Variable(self._native, name, container, index)

    def queue(self, name: str, *, container: str = "", index: int | None = None) -> Queue:
        return Queue(self._native, name, container, index)

    def barrier(self, name: str, *, container: str = "", index: int | None = None) -> Barrier:
        return Barrier(self._native, name, container, index)
