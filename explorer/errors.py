"""The one error that bad input raises."""


class InputError(ValueError):
    """Bad data or a bad setting. The message names the cause and the remedy."""
