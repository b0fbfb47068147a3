"""Random instances that students cannot predict."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

T = TypeVar("T")
_ATTEMPTS = 20_000


def hidden_rng(label: str) -> np.random.Generator:
    """A generator fixed by the course's secret and `label`."""
    # `autograder audit --secret` tries the checks under another secret through this variable.
    secret = (
        os.environ.get("AUTOGRADER_SECRET") or Path(__file__).with_name("secret.txt").read_text()
    )
    digest = hashlib.sha256(f"{secret.strip()}/{label}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


def draw_until(
    rng: np.random.Generator, draw: Callable[[np.random.Generator], T], suits: Callable[[T], object]
) -> T:
    """The first instance that `suits`, so that a check can do its job whatever the secret."""
    for _ in range(_ATTEMPTS):
        if suits(instance := draw(rng)):
            return instance
    raise RuntimeError(f"None of {_ATTEMPTS} draws suits {suits.__qualname__}.")
