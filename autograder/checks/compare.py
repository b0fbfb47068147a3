"""Two ways to call an answer: beside the model, and once for several checks."""

from dataclasses import dataclass, replace
from typing import Any

from autograder.checks.answer import Answer
from autograder.checks.expect import TOLERANCE, Expect


@dataclass(frozen=True)
class Compare:
    answer: Answer
    model: Answer
    expect: Expect
    tolerance: float = TOLERANCE
    what: str = ""
    hint: str = ""

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """Returns the answer's result."""
        wanted = self.model(*args, **kwargs)
        try:
            result = self.answer(*args, **kwargs)
        finally:
            for call in self.answer.calls[-1:]:
                call.tolerance = self.tolerance
        self.expect.close(self.what, result, wanted, self.tolerance, self.hint)
        return result

    def within(self, tolerance: float, what: str = "", hint: str = "") -> Compare:
        return replace(self, tolerance=tolerance, what=what, hint=hint)


def once(answer: Answer, /, *args: Any, **kwargs: Any) -> Any:
    """The result of an earlier call with these very objects, in any check, or else of a new one."""

    def identities(args: tuple[Any, ...], kwargs: dict[str, Any]) -> object:
        return list(map(id, args)), {name: id(value) for name, value in kwargs.items()}

    wanted = identities(args, kwargs)
    for call in answer.calls:
        if not call.target and not call.failure and identities(call.args, call.kwargs) == wanted:
            return call.result
    return answer(*args, **kwargs)
