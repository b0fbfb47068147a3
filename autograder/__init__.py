"""Grades nbgrader notebooks with hidden pytest checks, in confinement."""
