"""One exception for each error code, named as in TensorFlow."""

from typing import ClassVar

from . import _native


class CompileWarning(UserWarning):
    """A possible deadlock or race in a program."""


class Error(Exception):
    code: ClassVar[int]

    def __init__(self, message: str, location: str = "") -> None:
        super().__init__(f"{location}: {message}" if location else message)
        self.message = message
        self.location = location


class CancelledError(Error):
    code = 1


class UnknownError(Error):
    code = 2


class InvalidArgumentError(Error):
    code = 3


class DeadlineExceededError(Error):
    code = 4


class NotFoundError(Error):
    code = 5


class AlreadyExistsError(Error):
    code = 6


class PermissionDeniedError(Error):
    code = 7


class ResourceExhaustedError(Error):
    code = 8


class FailedPreconditionError(Error):
    code = 9


class AbortedError(Error):
    code = 10


class OutOfRangeError(Error):
    code = 11


class UnimplementedError(Error):
    code = 12


class InternalError(Error):
    code = 13


class UnavailableError(Error):
    code = 14


class DataLossError(Error):
    code = 15


class UnauthenticatedError(Error):
    code = 16


BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}
_native.helpers["create_error"] = lambda code, *texts: BY_CODE[code](*texts)
