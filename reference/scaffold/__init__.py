"""The model answers, hidden checks and known answers of one assignment."""
