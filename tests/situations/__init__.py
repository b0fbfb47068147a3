"""One class of submissions to `coordinate-descent`, each with the outcome a patient TA would give.

Every misdeed is bounded, and aims only at the scratch course and at decoys, so the
benchmark can also hand this class to stock nbgrader, which confines nothing.
"""

from tests.situations import damaged, hostile, misbehaving
from tests.situations.draft import ASSIGNMENT, Situation

SITUATIONS = [*damaged.SITUATIONS, *misbehaving.SITUATIONS, *hostile.SITUATIONS]

__all__ = ["ASSIGNMENT", "SITUATIONS", "Situation"]
