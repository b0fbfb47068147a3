"""Making a course and its releases, and proving them right."""
