"""Reading the samples in the manual's pages."""

import re


def blocks(page):
    """The language and the text of each fenced block."""
    return re.findall(r"^```(\S*)\n(.*?)^```\n", page.read_text(), re.MULTILINE | re.DOTALL)


def shows(sample, printed):
    """Spacing apart, and with "..." for what differs between runs or is left out."""
    pieces = (re.escape(" ".join(piece.split())) for piece in sample.split("..."))
    return re.fullmatch(".*".join(pieces), " ".join(printed.split())) is not None
