"""The checks that you can run yourself. The hidden checks use other problems."""

import checklist
import numpy as np


def _halves_the_target(answer: checklist.Answer) -> None:
    """With A the identity and μ = 1, the result is b/2."""
    x = answer(np.eye(2), np.array([2.0, 6.0]), 1.0)
    assert np.shape(x) == (2,), "Return one entry for each column of A."
    assert np.allclose(x, [1.0, 3.0]), f"Expected [1, 3], but got {x}."


def check_ridge(answer: checklist.Answer) -> None:
    checklist.run(answer, [_halves_the_target])
