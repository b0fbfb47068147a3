"""Lets plain `pytest` run the hidden checks in reference/ against the model answers."""

pytest_plugins = ["autograder.checks.plugin"]
