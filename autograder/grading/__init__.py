"""From submissions to reports, one at a time or by the class."""
