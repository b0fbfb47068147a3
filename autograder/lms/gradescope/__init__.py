"""The bundle that Gradescope runs. `bundle` works here; `run` and `results` work there."""
