"""The errors that users read."""


class UserError(Exception):
    """A command cannot go on. The message names the cause and the remedy."""


class Unreadable(Exception):
    """A submission cannot be graded. The message is the reason, for the TA and the student."""
