"""Making text safe and tidy to print."""


def inert(text: str) -> str:
    """The text with what a terminal would act on spelled out."""
    return "".join(
        each if each.isprintable() or each == "\n" else ascii(each)[1:-1]
        for each in text.expandtabs(4)
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
