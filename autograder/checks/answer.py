"""The `answer` fixture: the student's function, as a check sees it."""

from collections.abc import Callable
from typing import Any

from autograder.checks.expect import CheckFailed
from autograder.i18n import _
from autograder.sandbox.calls import Call

# Takes the arguments, the keyword arguments and whether to watch which modules run.
Caller = Callable[[list[Any], dict[str, Any], bool], Call]


class Answer:
    """Call it as the function itself. Arguments and results cross as copies, of plain data."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        # The parameters that any call so far has changed in place.
        self.changed_arguments: set[str] = set()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(args, kwargs, watch=False).result

    def modules_used(self, *args: Any, **kwargs: Any) -> set[str]:
        """Call the function, and return the names of the modules whose Python code ran."""
        return set(self._call(args, kwargs, watch=True).modules)

    def _call(self, args: tuple[Any, ...], kwargs: dict[str, Any], watch: bool) -> Call:
        call = self._caller(list(args), kwargs, watch)
        self.changed_arguments.update(call.changed_arguments)
        if call.result is None:
            raise CheckFailed("form", _("Your function returned None. Is a `return` missing?"))
        return call
