"""The one error that callers are meant to catch."""


class Refused(ValueError):
    """What was asked cannot be done. The message says why, in words fit for the screen."""
