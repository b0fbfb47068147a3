"""Model answers, hidden checks and known answers of the `faster-solvers` assignment."""
