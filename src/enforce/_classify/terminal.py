"""Text as a terminal would show it."""

from enforce._native import plain_text


def as_plain(text: str) -> str:
    """The text with no terminal codes, no no-break spaces, and nothing that UTF-8 cannot hold."""
    return plain_text(text.encode(errors="replace")).decode()
