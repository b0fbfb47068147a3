"""Runs student code in confined forks of a process that has run the lesson."""
