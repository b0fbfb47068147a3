"""The trusted end of the conversation with one worker. It believes nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from autograder.i18n import _
from autograder.sandbox import wire
from autograder.sandbox.process import Stopped, WorkerProcess
from autograder.sandbox.usage import Budget


@dataclass(eq=False)
class Raised(Exception):
    """Student code raised an exception, at a line of one of its cells."""

    kind: Literal["code", "environment", "memory"]
    name: str
    message: str
    cell: int
    line: int
    # The module that was not found, if that is the error.
    module: str = ""
    trace: str = ""


# Takes a callback's number, arguments and keyword arguments, and gives the reply to send.
CallBack = Callable[[int, list[Any], dict[Any, Any]], bytes]


class Worker(WorkerProcess):
    def request(self, budget: Budget, action: str, *arguments: object) -> Any:
        return self.converse(budget, wire.encode([action, *arguments]), wire.decode)

    def converse(
        self,
        budget: Budget,
        message: bytes,
        decode: Callable[[bytearray], Any],
        call_back: CallBack | None = None,
    ) -> Any:
        """Send a request, serve the callbacks that it causes, and return its value."""
        try:
            while True:
                match decode(self.exchange(message, budget)):
                    case {"value": value}:
                        return value
                    case {"error": error}:
                        raise msgspec.convert(error, Raised)
                    case {"callback": [int(number), list(args), dict(kwargs)]} if call_back:
                        message = call_back(number, args, kwargs)
                    case _other:
                        raise wire.BadMessage
        except wire.BadMessage, msgspec.ValidationError:
            raise self.interfered() from None

    def interfered(self) -> Stopped:
        return self.stop(_("interfered with the connection to the grader"))
