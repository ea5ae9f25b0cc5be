"""SavedModels, with signatures that are called as TensorFlow's are."""

import os
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType

from . import _native
from ._tensors import Array, Value
from .errors import InvalidArgumentError
from .program import FilePath, Program
from .session import Instance, Session


class Signature:
    """Takes its `inputs` by keyword, and gives a dict of its `outputs`."""

    def __init__(
        self, instance: Instance, name: str, inputs: Iterable[str], outputs: Iterable[str]
    ) -> None:
        self._instance = instance
        self.name, self.inputs, self.outputs = name, tuple(inputs), tuple(outputs)

    def __repr__(self) -> str:
        inputs, outputs = ", ".join(self.inputs), ", ".join(self.outputs)
        return f"<dfops.Signature {self.name}({inputs}) -> ({outputs})>"

    def __call__(self, /, *positional: Value, **named: Value) -> dict[str, Array]:
        """The only input may also be given without its name."""
        arguments: tuple[Value, ...]
        if len(positional) == len(self.inputs) == 1 and not named:
            arguments = positional
        elif positional or named.keys() != set(self.inputs):
            given = [*named, *(["one without a name"] if positional else [])]
            raise InvalidArgumentError(
                f"signature '{self.name}' takes the inputs ({', '.join(self.inputs)}) by name, "
                f"and was given ({', '.join(given)})"
            )
        else:
            arguments = tuple(named[name] for name in self.inputs)
        return dict(zip(self.outputs, self._instance.run(self.name, *arguments), strict=True))


def _name_ports(names: Sequence[str | None]) -> list[str]:
    """A function that was added to a model's IR by hand has only positions."""
    return [str(position) if name is None else name for position, name in enumerate(names)]


class SavedModel:
    """A model's `program` in a `session` of its own. Any thread may call its `signatures`."""

    def __init__(self, program: Program, *, cluster: str | None = None) -> None:
        if not isinstance(program, Program) or not program._native.is_model():
            raise TypeError("this takes a program that was compiled from a SavedModel")
        self.program = program
        self.session = Session(cluster=cluster)
        instance = self.session.load(program)
        fetches = program._native.list_fetches()
        self.signatures: Mapping[str, Signature] = MappingProxyType(
            {
                name: Signature(instance, name, _name_ports(feeds), _name_ports(fetches[name]))
                for name, feeds in program._native.list_feeds().items()
            }
        )

    def __repr__(self) -> str:
        return f"<dfops.SavedModel with {', '.join(self.signatures)}>"

    def save_checkpoint(self, prefix: FilePath, *, timeout_ms: int = -1) -> None:
        self.session.save_checkpoint(prefix, timeout_ms=timeout_ms)

    def restore_checkpoint(self, prefix: FilePath, *, timeout_ms: int = -1) -> None:
        self.session.restore_checkpoint(prefix, timeout_ms=timeout_ms)


def load_saved_model(
    folder: FilePath,
    tags: str | Iterable[str] = (),
    *,
    signatures: Sequence[str] = (),
    flags: Sequence[str] = (),
    cluster: str | None = None,
) -> SavedModel:
    """Compiles the `signatures`, by default all that are supported, and reads the weights."""
    if isinstance(flags, str):
        raise TypeError("flags is a list of strings")
    chosen = [f"--tags={tag}" for tag in ([tags] if isinstance(tags, str) else tags)]
    name, text = _native.read_source(os.fsdecode(folder))
    program = Program(name, text, signatures, [*chosen, *flags])
    if not program._native.is_model():
        raise InvalidArgumentError(f"{name} is not a SavedModel; use dfops.load")
    return SavedModel(program, cluster=cluster)
