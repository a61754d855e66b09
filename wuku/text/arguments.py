"""Command-line arguments and file names as text."""

from wuku.errors import WukuError


def argument_text(argument: str, errors: str = "strict") -> str:
    """Read as UTF-8 what the locale could not."""
    try:
        return argument.encode("utf-8", "surrogateescape").decode("utf-8", errors)
    except UnicodeError as error:
        raise WukuError(f"the argument {argument!a:.60} is neither UTF-8 nor in the locale's encoding") from error
