"""Times the kit beside stock nbgrader and Otter. Run `python -m benchmark --help`, on Linux."""
