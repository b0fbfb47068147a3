"""What hidden checks are written with, and what runs them."""

from autograder.checks.answer import Answer
from autograder.checks.expect import Expect

__all__ = ["Answer", "Expect"]
