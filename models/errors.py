"""The error that every layer raises when the user should read its message."""


class PostcheckError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy."""


class ModelUnavailable(PostcheckError):
    """A model could not be downloaded, converted, loaded or reached."""
