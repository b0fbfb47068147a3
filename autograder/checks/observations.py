"""What an answer's calls did besides returning. It is the worker's word, and may be forged."""

import re

from autograder.sandbox.observer import SEALS, Function

_MAX_FUNCTIONS = 20_000
# They live among the solvers and solve nothing, so to run them is not to use their module.
_HELPERS = re.compile(
    r"scipy\.optimize\.(_numdiff\..*|_optimize\.(approx_fprime|check_grad|rosen|OptimizeResult).*)"
    r"|sklearn\.linear_model\._base\.(LinearClassifierMixin|LinearModel|SparseCoefMixin)\..*"
)


class Observations:
    def __init__(self) -> None:
        self.changed_arguments: set[str] = set()
        self.functions: set[Function] = set()
        # How many watched calls came back without a whole observation.
        self.disturbed = 0
        self._latest: frozenset[Function] = frozenset()

    def add(self, reported: object) -> None:
        """`reported` has a line for each function: its module, a space, and its name."""
        self._latest = _functions(reported) if isinstance(reported, str) else frozenset()
        self.disturbed += not self._latest.issuperset(SEALS)
        if len(self.functions) > _MAX_FUNCTIONS:
            self.disturbed += 1
        else:
            self.functions |= self._latest

    def latest_modules(self) -> set[str]:
        used = (module for module, name in self._latest if not _HELPERS.match(f"{module}.{name}"))
        return {module for module in used if not module.startswith("autograder.")}


def _functions(lines: str) -> frozenset[Function]:
    parts = (line.partition(" ") for line in lines.split("\n", _MAX_FUNCTIONS))
    return frozenset((module[:100], name[:100]) for module, _space, name in parts)
