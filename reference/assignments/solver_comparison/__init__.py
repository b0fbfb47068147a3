"""Model answers, hidden checks and known answers of the assignment `solver-comparison`."""
