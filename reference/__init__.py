"""All that students must not see: solvers, model answers, hidden checks, known answers."""
