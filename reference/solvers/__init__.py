"""The course's solvers, from scratch and through libraries.

The notebooks hold copies of these definitions, so each may use only the names that its lesson
imports or defines.
"""
