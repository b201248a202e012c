"""The one error that every interface shows to its user as it is."""


class InputError(ValueError):
    """The data or settings allow no answer. The message names the cause and the remedy."""
