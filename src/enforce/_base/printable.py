"""Making text safe and tidy to print."""


def inert(text: str) -> str:
    """The text with what a terminal would act on spelled out."""
    return "".join(
        each if each.isprintable() or each == "\n" else ascii(each)[1:-1]
        for each in text.expandtabs(4)
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def show_size(size: int) -> str:
    if size < 1024:
        return "1 byte" if size == 1 else f"{size} bytes"
    power = (size.bit_length() - 1) // 10
    return f"{size / 1024**power:.4g} {' KMGT'[power]}iB"
