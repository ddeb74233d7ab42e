"""The error that users are meant to read."""


class VwsError(ValueError):
    """A mistake in the input or the settings. The message names the cause."""


class WrongTypeError(VwsError, TypeError):
    """A mistake that Python programs also expect to catch as a TypeError."""
