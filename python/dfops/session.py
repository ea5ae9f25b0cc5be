"""Sessions, and the programs that are loaded in them."""

import ctypes
from collections.abc import Mapping

from numpy.typing import ArrayLike

from . import _capi
from ._calls import NativeSession
from ._tensors import Arguments, Array, Results
from .errors import InvalidArgumentError, NotFoundError
from .program import Program
from .resources import Barrier, Queue, Variable


class Instance:
    """A program in a session."""

    def __init__(self, session: NativeSession, program: Program) -> None:
        self._session, self._program = session, program
        self._pointer = ctypes.c_void_p()
        session.programs.append(program)
        _capi.call(
            "SessionLoad", session.get_pointer(), program._module, ctypes.byref(self._pointer)
        )

    def _look_up_feeds(
        self, step: str, positions: range, feeds: Mapping[str, ArrayLike]
    ) -> list[ArrayLike]:
        named = {name if ":" in name else f"{name}:0": value for name, value in feeds.items()}
        values = []
        for position in positions:
            program = self._program._pointer
            tensor = _capi.library.dfopsProgramFeedName(program, _capi.encode(step), position)
            if not tensor:
                break
            if (name := _capi.decode(tensor)) not in named:
                raise InvalidArgumentError(f"step '{step}' needs a feed for '{name}'")
            values.append(named[name])
        return values

    def run(
        self,
        step: str = "main",
        *arguments: ArrayLike,
        feeds: Mapping[str, ArrayLike] | None = None,
    ) -> list[Array]:
        """Calls a function, or runs a step of a graph with the `feeds` that it needs."""
        name = _capi.encode(step)
        found = _capi.library.dfopsModuleFindFunction(self._program._module, name)
        if not found:
            raise NotFoundError(f"the program was not compiled with a step '{step}'")
        function = found.contents
        dtypes = [function.argument_types[i].dtype for i in range(function.num_arguments)]
        fed = self._look_up_feeds(step, range(len(arguments), len(dtypes)), feeds or {})
        given = Arguments([*arguments, *fed], dtypes, f"step '{step}'")
        results = Results(function.num_results)
        arrays = (len(dtypes), given.tensors, function.num_results, results.places)
        self._session.call("InstanceCall", self._pointer, name, *arrays)
        return results.adopt()


class Session:
    """Owns resources, which the programs in it share by name. Any thread may use it."""

    def __init__(self) -> None:
        self._native = NativeSession()

    def load(self, program: Program) -> Instance:
        if not isinstance(program, Program):
            raise TypeError("a session loads what dfops.load or dfops.compile returns")
        return Instance(self._native, program)

    def cancel(self) -> None:
        """Makes the calls that are running raise `CancelledError`."""
        self._native.cancel()

    def variable(self, name: str, *, container: str = "", index: int | None = None) -> Variable:
        return Variable(self._native, name, container, index)

    def queue(self, name: str, *, container: str = "", index: int | None = None) -> Queue:
        return Queue(self._native, name, container, index)

    def barrier(self, name: str, *, container: str = "", index: int | None = None) -> Barrier:
        return Barrier(self._native, name, container, index)
