"""Translates a new course from the gettext catalogues, and keeps those up to date."""
