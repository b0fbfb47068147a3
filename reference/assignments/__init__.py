"""One package an assignment: model answers, hidden checks and known answers."""
