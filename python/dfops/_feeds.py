"""Matches a graph's feeds to the arguments of its steps."""

from collections.abc import Mapping, Sequence

from ._tensors import Value
from .errors import InvalidArgumentError

Feeds = Mapping[str, Value]


def _add_output_number(name: str) -> str:
    return name if ":" in name else f"{name}:0"


def add_feeds(
    step: str, tensors: Sequence[str | None], arguments: tuple[Value, ...], feeds: Feeds | None
) -> tuple[Value, ...]:
    """`tensors` names what each argument of the step feeds. Positional ones come first."""
    named = {_add_output_number(name): value for name, value in (feeds or {}).items()}
    values = list(arguments)
    for tensor in tensors[len(arguments) :]:
        if tensor is None:
            break
        if (name := _add_output_number(tensor)) not in named:
            raise InvalidArgumentError(f"step '{step}' needs a feed for '{tensor}'")
        values.append(named[name])
    return tuple(values)
