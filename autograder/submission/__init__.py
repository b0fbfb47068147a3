"""From a submitted folder to the student's own code and text."""
