"""Random instances that students cannot predict."""

import hashlib
import os
from pathlib import Path

import numpy as np


def hidden_rng(label: str) -> np.random.Generator:
    """A generator fixed by the course's secret and `label`."""
    # `autograder audit --secret` tries the checks under another secret through this variable.
    secret = (
        os.environ.get("AUTOGRADER_SECRET") or Path(__file__).with_name("secret.txt").read_text()
    )
    digest = hashlib.sha256(f"{secret.strip()}/{label}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))
