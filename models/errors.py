"""The error that every layer raises when the user should read its message."""


class PostcheckError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy."""


class ModelUnavailable(PostcheckError):
    """A model could not be downloaded, converted, loaded or reached."""


# What the user can mend: the system's own errors are a full disk, a permission and the like.
FORESEEN = (PostcheckError, OSError)


def message_of(error: Exception) -> str:
    if isinstance(error, ConnectionError) or not (isinstance(error, OSError) and error.strerror):
        return str(error)
    return f"Cannot use {error.filename or 'the disk'}: {error.strerror}."
