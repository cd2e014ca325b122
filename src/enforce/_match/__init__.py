"""Reading another program's exception or text as one of our errors."""

from enforce._errors import Error
from enforce._match.exceptions import classify_exception
from enforce._match.own_messages import error_of
from enforce._match.text import read_text

__all__ = ["classify"]


def classify(exception_or_text: BaseException | str | bytes) -> Error | None:
    """Return the GPU error that an exception or a piece of text reports, or None.

    It runs no hook, and does not set `first_fatal()`.

    Args:
        exception_or_text: Any exception, or text such as a line of a log.

    Raises:
        TypeError: The argument is not an exception, a string or bytes.
    """
    if isinstance(exception_or_text, BaseException):
        return classify_exception(exception_or_text)
    if isinstance(exception_or_text, bytes):
        return error_of(*read_text(exception_or_text.decode(errors="replace")))
    if isinstance(exception_or_text, str):
        return error_of(*read_text(exception_or_text))
    raise TypeError(f"classify takes an exception or text, not {type(exception_or_text).__name__}")
