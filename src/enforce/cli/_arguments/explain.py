"""The arguments of `enforce explain`."""

from argparse import ArgumentParser

SUMMARY = "say what a status means and what to try"
EXAMPLES = (
    "700",
    "--library cublas 13",
    "hipErrorOutOfMemory",
    '"CUDA error: device-side assert triggered"',
)


def add_to(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("what", nargs="+", metavar="WHAT", help="a name, a number or an error line")
    parser.add_argument("--library", help="whose status it is, such as cublas")
