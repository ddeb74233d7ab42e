"""The error that users are meant to read."""


class VwsError(ValueError):
    """A mistake in the input or the settings. The message names the cause."""
