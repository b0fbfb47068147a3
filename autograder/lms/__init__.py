"""Work in from Moodle and Canvas; marks out to them, and to Gradescope."""
